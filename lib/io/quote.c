#include "io/quote.h"

#include <string.h>
#include <utf8proc.h>

static bool is_unicode(const TypeCode *code) {
    return code->text[1] == 'U';
}

static uint32_t character_at(const TypeCode *code, const uint8_t *element, int64_t index) {
    if (!is_unicode(code))
        return element[index];
    uint32_t character = 0;
    memcpy(&character, element + index * 4, sizeof character);
    return code->text[0] == HOST_BYTE_ORDER ? character : __builtin_bswap32(character);
}

/* Python's rule, which also keeps a file from sending controls to a terminal. */
static bool is_printable(uint32_t character) {
    if (character > INT32_MAX || !utf8proc_codepoint_valid((int32_t)character))
        return false;
    char group = utf8proc_category_string((int32_t)character)[0];
    return character == ' ' || (group != 'C' && group != 'Z');
}

static void append_character(Text *text, uint32_t character, bool unicode, char quote) {
    static const char controls[] = "\t\n\r";
    const char *control =
        character > 0 && character < ' ' ? strchr(controls, (int)character) : NULL;
    uint8_t bytes[4];
    if (character == '\\' || character == (uint32_t)quote)
        text_format(text, "\\%c", (int)character);
    else if (control)
        text_format(text, "\\%c", "tnr"[control - controls]);
    else if ((unicode || character < 0x80) && is_printable(character))
        text_append_bytes(text, (const char *)bytes,
                          (size_t)utf8proc_encode_char((int32_t)character, bytes));
    else if (character <= UINT8_MAX)
        text_format(text, "\\x%02x", character);
    else
        text_format(text, character <= UINT16_MAX ? "\\u%04x" : "\\U%08x", character);
}

void quote_element(Text *text, const TypeCode *code, const uint8_t *element) {
    if (code->kind == CODE_RAW) {
        text_append(text, "b'");
        for (int64_t k = 0; k < code->size; k++)
            text_format(text, "\\x%02X", element[k]);
        text_append(text, "'");
        return;
    }
    int64_t length = is_unicode(code) ? code->size / 4 : code->size;
    while (length > 0 && character_at(code, element, length - 1) == 0)
        length--;
    bool has_single = false, has_double = false;
    for (int64_t k = 0; k < length; k++) {
        has_single = has_single || character_at(code, element, k) == '\'';
        has_double = has_double || character_at(code, element, k) == '"';
    }
    char quote = has_single && !has_double ? '"' : '\'';
    text_format(text, "%s%c", is_unicode(code) ? "" : "b", quote);
    for (int64_t k = 0; k < length; k++)
        append_character(text, character_at(code, element, k), is_unicode(code), quote);
    text_format(text, "%c", quote);
}
