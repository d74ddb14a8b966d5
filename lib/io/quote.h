/* Elements of text, and raw bytes, as NumPy prints them. */
#ifndef CLVIEW_IO_QUOTE_H
#define CLVIEW_IO_QUOTE_H

#include "base/text.h"
#include "base/typecode.h"

/* Appends one element of a CODE_TEXT or CODE_RAW type: 'name' or b'name'. */
void quote_element(Text *text, const TypeCode *code, const uint8_t *element);

#endif
