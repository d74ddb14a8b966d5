/* os.h for Windows, through mingw-w64. Every path reaches the system as UTF-16, since its narrow
 * functions take the user's code page and not UTF-8. */
#include "os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <locale.h>
#include <math.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static bool refuse(int number) {
    errno = number;
    return false;
}

/* Sets errno from the failure of a Win32 call. */
static bool refuse_as_system(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return refuse(ENOENT);
    case ERROR_ACCESS_DENIED:
    case ERROR_DELETE_PENDING:
        return refuse(EACCES);
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_PIPE_BUSY:
        return refuse(EBUSY);
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return refuse(EEXIST);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return refuse(ENOSPC);
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return refuse(ENOMEM);
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
        return refuse(ENAMETOOLONG);
    case ERROR_WRITE_PROTECT:
        return refuse(EROFS);
    case ERROR_DIRECTORY:
        return refuse(ENOTDIR);
    case ERROR_NO_UNICODE_TRANSLATION:
        return refuse(EILSEQ);
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
        return refuse(EINVAL);
    default:
        return refuse(EIO);
    }
}

/* GetVersionEx gives an old version to a program without a manifest. ntdll tells the truth. */
OsText os_description(void) {
    typedef LONG(WINAPI * VersionQuery)(OSVERSIONINFOW *);
    FARPROC query = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlGetVersion");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    if (query)
        ((VersionQuery)(void (*)(void))query)(&version);
    const char *machine = getenv("PROCESSOR_ARCHITECTURE");
    OsText out;
    snprintf(out.text, sizeof out.text, "Windows %lu.%lu.%lu %s", version.dwMajorVersion,
             version.dwMinorVersion, version.dwBuildNumber, machine ? machine : "");
    return out;
}

const char os_driver_advice[] =
    "Install your GPU's driver from NVIDIA, AMD or Intel, which includes OpenCL, or run on the CPU "
    "with Intel's CPU Runtime for OpenCL";

/* Here each thread has its own buffer for strerror. */
OsText os_error_text(int number) {
    OsText out;
    snprintf(out.text, sizeof out.text, "%s", strerror(number));
    return out;
}

/* ---- Time ---- */

double os_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

void os_sleep(int milliseconds) {
    Sleep((DWORD)milliseconds);
}

/* ---- The life of the process ---- */

/* Windows has no fork, and os.h says why it has no exit handlers. */

void os_on_fork(void (*handler)(void)) {
    (void)handler;
}

void os_on_exit(void (*handler)(void)) {
    (void)handler;
}

void os_before_exit_handlers(void (*handler)(void)) {
    (void)handler;
}

/* ---- Memory ---- */

/* Large pages need a privilege that users don't have. */
bool os_has_huge_pages(void) {
    return false;
}

void *os_allocate_pages(size_t alignment, size_t bytes) {
    return _aligned_malloc(bytes, alignment);
}

void os_free_pages(void *pages) {
    _aligned_free(pages);
}

bool os_is_readable(void *address) {
    void *word = NULL;
    return ReadProcessMemory(GetCurrentProcess(), address, &word, sizeof word, NULL);
}

/* ---- Numbers ---- */

typedef struct SavedLocale {
    int threading;
    char name[]; /* "" if the locale was plain already */
} SavedLocale;

/* With UCRT this changes one thread's locale. The older msvcrt has one for the whole process, so it
 * is left alone unless it must change. */
void *os_plain_locale_begin(void) {
    const char *name = setlocale(LC_NUMERIC, NULL);
    if (!name || strcmp(name, "C") == 0)
        name = "";
    size_t bytes = strlen(name) + 1;
    SavedLocale *saved = malloc(sizeof *saved + bytes);
    if (!saved)
        return NULL;
    memcpy(saved->name, name, bytes);
    if (*saved->name) {
        saved->threading = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
        setlocale(LC_NUMERIC, "C");
    }
    return saved;
}

void os_plain_locale_end(void *earlier) {
    SavedLocale *saved = earlier;
    if (*saved->name) {
        setlocale(LC_NUMERIC, saved->name);
        if (saved->threading != -1)
            _configthreadlocale(saved->threading);
    }
    free(saved);
}

/* mingw's lgamma writes the sign to a global, so threads take turns. */
double os_log_gamma(double a) {
    static SRWLOCK lock = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&lock);
    double result = lgamma(a);
    ReleaseSRWLockExclusive(&lock);
    return result;
}

/* ---- Paths ---- */

typedef struct WidePath {
    wchar_t text[OS_PATH_BYTES];
} WidePath;

static bool widen(const char *path, WidePath *out) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, out->text, OS_PATH_BYTES) ||
           refuse_as_system();
}

static bool narrow(const wchar_t *text, char *out, size_t bytes) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, -1, out, (int)bytes, NULL,
                               NULL) ||
           refuse_as_system();
}

/* Checks the result of a Win32 call that fills a WidePath and returns the length. */
static bool was_filled(DWORD length) {
    return length == 0 ? refuse_as_system() : length < OS_PATH_BYTES || refuse(ENAMETOOLONG);
}

static bool full_path(const char *path, WidePath *out) {
    WidePath given;
    if (!*path)
        return refuse(ENOENT);
    return widen(path, &given) &&
           was_filled(GetFullPathNameW(given.text, OS_PATH_BYTES, out->text, NULL));
}

static bool join_path(const char *folder, const char *name, char *out, size_t bytes) {
    const char *slash = *folder && folder[strlen(folder) - 1] == '\\' ? "" : "\\";
    return (size_t)snprintf(out, bytes, "%s%s%s", folder, slash, name) < bytes ||
           refuse(ENAMETOOLONG);
}

bool os_path_setting(const char *name, char *out, size_t bytes) {
    WidePath wide_name;
    if (!widen(name, &wide_name))
        return false;
    const wchar_t *value = _wgetenv(wide_name.text);
    return narrow(value ? value : L"", out, bytes);
}

bool os_cache_folder(const char *name, char *out, size_t bytes) {
    char base[OS_PATH_BYTES], path[OS_PATH_BYTES];
    return os_path_setting("LOCALAPPDATA", base, sizeof base) && (*base || refuse(ENOENT)) &&
           join_path(base, name, path, sizeof path) && os_absolute_path(path, out, bytes);
}

bool os_absolute_path(const char *path, char *out, size_t bytes) {
    WidePath full;
    if (!full_path(path, &full) || !narrow(full.text, out, bytes))
        return false;
    for (char *at = out; (at = strchr(at, '\\'));)
        *at = '/';
    return true;
}

/* Windows has no names for these, so Linux's are taken. */
static FILE *standard_stream(const char *path) {
    if (strcmp(path, "/dev/stdout") == 0)
        return stdout;
    return strcmp(path, "/dev/stderr") == 0 ? stderr : NULL;
}

/* Such as \\.\NUL and \\.\pipe\name. Only the name can tell: opening a pipe would use it up. */
static bool is_device(const WidePath *full) {
    return wcsncmp(full->text, L"\\\\.\\", 4) == 0 && !wcsstr(full->text, L":\\");
}

bool os_is_stream(const char *path) {
    WidePath full;
    return standard_stream(path) || (full_path(path, &full) && is_device(&full));
}

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* Opens a file or a folder only to ask about it. */
static HANDLE open_to_inspect(const wchar_t *path) {
    return CreateFileW(path, FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

bool os_is_standard_output(const char *path) {
    WidePath full;
    if (os_is_stream(path) || !full_path(path, &full))
        return standard_stream(path) == stdout;
    HANDLE file = open_to_inspect(full.text);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION named, held;
    bool same = GetFileInformationByHandle(file, &named) &&
                GetFileInformationByHandle(GetStdHandle(STD_OUTPUT_HANDLE), &held) &&
                named.dwVolumeSerialNumber == held.dwVolumeSerialNumber &&
                named.nFileIndexHigh == held.nFileIndexHigh &&
                named.nFileIndexLow == held.nFileIndexLow;
    CloseHandle(file);
    return same;
}

/* ---- Files ---- */

static HANDLE handle_of(int descriptor) {
    return (HANDLE)_get_osfhandle(descriptor); /* NOLINT(performance-no-int-to-ptr) */
}

/* Takes over the handle, which is invalid if the last Win32 call failed to open it. */
static int descriptor_on(HANDLE file) {
    if (file == INVALID_HANDLE_VALUE) {
        refuse_as_system();
        return -1;
    }
    int descriptor = _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(file);
    return descriptor;
}

static FILE *stream_on(HANDLE file, const char *mode) {
    int descriptor = descriptor_on(file);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (!stream && descriptor >= 0)
        _close(descriptor);
    return stream;
}

static FILE *stream_on_copy(int descriptor, const char *mode) {
    HANDLE copy, process = GetCurrentProcess();
    bool copied = DuplicateHandle(process, handle_of(descriptor), process, &copy, 0, FALSE,
                                  DUPLICATE_SAME_ACCESS);
    return stream_on(copied ? copy : INVALID_HANDLE_VALUE, mode);
}

static FILE *open_stream(const char *path, DWORD access, DWORD creation, DWORD flags,
                         const char *mode) {
    WidePath wide;
    if (!widen(path, &wide))
        return NULL;
    return stream_on(CreateFileW(wide.text, access, SHARE_ALL, NULL, creation, flags, NULL), mode);
}

FILE *os_open(const char *path, OsAccess access) {
    if (access == OS_WRITE)
        return open_stream(path, GENERIC_WRITE, CREATE_ALWAYS, 0, "wb");
    if (strcmp(path, "/dev/stdin") == 0)
        return stream_on_copy(_fileno(stdin), "rb");
    FILE *touchable =
        access == OS_READ_AND_TOUCH
            ? open_stream(path, GENERIC_READ | FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0, "rb")
            : NULL;
    if (!touchable)
        return open_stream(path, GENERIC_READ, OPEN_EXISTING, 0, "rb");
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(handle_of(_fileno(touchable)), NULL, NULL, &now);
    return touchable;
}

/* The generator behind rand_s, which every Windows has. */
BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG bytes);

static uint64_t random_tag(void) {
    uint64_t tag = GetCurrentThreadId();
    SystemFunction036(&tag, sizeof tag);
    return tag;
}

/* A file takes its permissions from its folder, and the user's own folders are private. */
FILE *os_open_unique(char *path) {
    enum { DIGITS = 6, ATTEMPTS = 16 };
    char *end = path + strlen(path) - DIGITS;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        snprintf(end, DIGITS + 1, "%06" PRIx64, random_tag() & 0xffffff);
        FILE *stream = open_stream(path, GENERIC_WRITE, CREATE_NEW, 0, "wb");
        if (stream || errno != EEXIST)
            return stream;
    }
    return NULL;
}

static bool name_temporary_file(const char *folder, char path[OS_PATH_BYTES]) {
    char name[32];
    snprintf(name, sizeof name, "clview-%016" PRIx64 ".tmp", random_tag());
    return join_path(folder, name, path, OS_PATH_BYTES);
}

FILE *os_open_scratch(void) {
    WidePath wide;
    char folder[OS_PATH_BYTES], path[OS_PATH_BYTES];
    if (!was_filled(GetTempPathW(OS_PATH_BYTES, wide.text)) ||
        !narrow(wide.text, folder, sizeof folder) || !name_temporary_file(folder, path))
        return NULL;
    return open_stream(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                       FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, "w+b");
}

int64_t os_file_size(FILE *stream) {
    HANDLE file = handle_of(_fileno(stream));
    LARGE_INTEGER size;
    return GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size) ? size.QuadPart : -1;
}

/* A file that is open can't be replaced. Virus scanners and indexers open new files for a moment,
 * so a refusal is believed only after some tries. */
bool os_rename(const char *from, const char *to) {
    enum { ATTEMPTS = 8 };
    WidePath old, new;
    if (!widen(from, &old) || !widen(to, &new))
        return false;
    for (int attempt = 1;; attempt++) {
        if (MoveFileExW(old.text, new.text, MOVEFILE_REPLACE_EXISTING))
            return true;
        refuse_as_system();
        if (attempt == ATTEMPTS || (errno != EACCES && errno != EBUSY))
            return false;
        os_sleep(1 << attempt);
    }
}

bool os_remove(const char *path) {
    WidePath wide;
    return widen(path, &wide) && (DeleteFileW(wide.text) || refuse_as_system());
}

/* A folder takes its permissions from its parent. */
bool os_make_folder(const char *path, bool for_user_alone) {
    (void)for_user_alone;
    WidePath wide;
    return widen(path, &wide) && (CreateDirectoryW(wide.text, NULL) || refuse_as_system());
}

static int64_t from_halves(DWORD high, DWORD low) {
    return (int64_t)((uint64_t)high << 32 | low);
}

bool os_list_folder(const char *path, void (*visit)(void *data, const OsEntry *entry), void *data) {
    char name[OS_PATH_BYTES];
    WidePath pattern;
    if (!join_path(path, "*", name, sizeof name) || !widen(name, &pattern))
        return false;
    WIN32_FIND_DATAW file;
    HANDLE search = FindFirstFileW(pattern.text, &file);
    if (search == INVALID_HANDLE_VALUE)
        return refuse_as_system();
    do {
        FILETIME time = file.ftLastWriteTime;
        if (narrow(file.cFileName, name, sizeof name) && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0)
            visit(data, &(OsEntry){name, from_halves(file.nFileSizeHigh, file.nFileSizeLow),
                                   from_halves(time.dwHighDateTime, time.dwLowDateTime)});
    } while (FindNextFileW(search, &file));
    FindClose(search);
    return true;
}

/* ---- Replacing a file ---- */

/* Gives the file's path with no links, in the case that the disk has. Some drivers can't tell that,
 * and then `full` stands. */
static bool resolve(HANDLE file, const wchar_t *full, char out[OS_PATH_BYTES]) {
    WidePath final;
    DWORD length = GetFinalPathNameByHandleW(file, final.text, OS_PATH_BYTES, 0);
    if (!was_filled(length))
        return narrow(full, out, OS_PATH_BYTES);
    /* It starts with \\?\, which only a long path needs. The margin is for a draft's name. */
    wchar_t *start = final.text;
    if (length < MAX_PATH - 32 && wcsncmp(start, L"\\\\?\\UNC\\", 8) == 0)
        *(start += 6) = L'\\';
    else if (length < MAX_PATH - 32)
        start += 4;
    return narrow(start, out, OS_PATH_BYTES);
}

static bool find_old_file(HANDLE file, const WidePath *full, OsTarget *target) {
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(file, &facts))
        return refuse_as_system();
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return refuse(EISDIR);
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY)
        return refuse(EACCES);
    if (!resolve(file, full->text, target->path))
        return false;
    target->kind = OS_TARGET_FILE;
    memcpy(target->folder, target->path, (size_t)(strrchr(target->path, '\\') + 1 - target->path));
    return true;
}

static bool find_new_file(WidePath *full, OsTarget *target) {
    char name[OS_PATH_BYTES];
    wchar_t *last = wcsrchr(full->text, L'\\') + 1;
    if (!*last)
        return refuse(EISDIR);
    if (!narrow(last, name, sizeof name))
        return false;
    *last = L'\0';
    HANDLE folder = open_to_inspect(full->text);
    if (folder == INVALID_HANDLE_VALUE)
        return refuse_as_system();
    bool found = resolve(folder, full->text, target->folder);
    CloseHandle(folder);
    return found && join_path(target->folder, name, target->path, sizeof target->path);
}

bool os_find_target(const char *path, OsTarget *target) {
    *target = (OsTarget){.kind = OS_TARGET_NEW, .standard = standard_stream(path)};
    WidePath full;
    if (!(target->standard ? widen(path, &full) : full_path(path, &full)))
        return false;
    if (target->standard || is_device(&full)) {
        target->kind = OS_TARGET_IN_PLACE;
        return narrow(full.text, target->path, sizeof target->path);
    }
    HANDLE file = open_to_inspect(full.text);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND ? find_new_file(&full, target)
                                                      : refuse_as_system();
    bool found = find_old_file(file, &full, target);
    CloseHandle(file);
    return found;
}

/* The copy of a standard stream is binary, whatever mode the program keeps its own in. */
FILE *os_open_in_place(const OsTarget *target) {
    if (!target->standard)
        return open_stream(target->path, GENERIC_WRITE, OPEN_EXISTING, 0, "wb");
    return fflush(target->standard) == 0 ? stream_on_copy(_fileno(target->standard), "wb") : NULL;
}

/* The file's access list, to be freed with free(). NULL where the file system has none. */
static PSECURITY_DESCRIPTOR permissions_of(const char *path) {
    WidePath wide;
    DWORD bytes = 0;
    if (widen(path, &wide))
        GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, NULL, 0, &bytes);
    PSECURITY_DESCRIPTOR list = bytes > 0 ? malloc(bytes) : NULL;
    if (list && GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, list, bytes, &bytes))
        return list;
    free(list);
    return NULL;
}

/* The system deletes a marked file when its last handle closes, as it does if the process dies. */
static bool mark_for_deletion(const OsDraft *draft, bool deleting) {
    FILE_DISPOSITION_INFO mark = {deleting};
    return SetFileInformationByHandle(handle_of(draft->descriptor), FileDispositionInfo, &mark,
                                      sizeof mark) ||
           refuse_as_system();
}

bool os_draft_open(const OsTarget *target, OsDraft *draft) {
    *draft = (OsDraft){.descriptor = -1};
    WidePath wide;
    if (!name_temporary_file(target->folder, draft->path) || !widen(draft->path, &wide))
        return false;
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security,
                                    .lpSecurityDescriptor = target->kind == OS_TARGET_FILE
                                                                ? permissions_of(target->path)
                                                                : NULL};
    draft->descriptor = descriptor_on(
        CreateFileW(wide.text, GENERIC_WRITE | DELETE, 0, &security, CREATE_NEW, 0, NULL));
    free(security.lpSecurityDescriptor);
    if (draft->descriptor < 0)
        return false;
    draft->named = !mark_for_deletion(draft, true);
    return true;
}

FILE *os_draft_stream(const OsDraft *draft) {
    return stream_on_copy(draft->descriptor, "wb");
}

bool os_draft_commit(OsDraft *draft, const OsTarget *target) {
    if (!FlushFileBuffers(handle_of(draft->descriptor)))
        return refuse_as_system();
    if (!draft->named && !mark_for_deletion(draft, false))
        return false;
    _close(draft->descriptor);
    draft->descriptor = -1;
    draft->named = !os_rename(draft->path, target->path);
    return !draft->named;
}

void os_draft_close(const OsDraft *draft) {
    if (draft->descriptor >= 0)
        _close(draft->descriptor);
    if (draft->named)
        os_remove(draft->path);
}

/* ---- For a program's terminal ---- */

/* The console outlives the program, so it gets these back. */
static UINT earlier_code_page;
static DWORD earlier_mode;
static bool has_terminal;

static void restore_console(void) {
    SetConsoleOutputCP(earlier_code_page);
    if (has_terminal)
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), earlier_mode);
}

static void prepare_console(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    has_terminal = GetConsoleMode(errors, &earlier_mode) &&
                   SetConsoleMode(errors, earlier_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    atexit(restore_console);
}

/* The list and its strings are one block, which lasts as long as the process. */
static char **narrow_arguments(int count, wchar_t **wide) {
    size_t list_bytes = ((size_t)count + 1) * sizeof(char *), room = 0;
    for (int k = 0; k < count; k++)
        room += 3 * wcslen(wide[k]) + 1;
    char **list = calloc(list_bytes + room, 1);
    for (size_t k = 0, used = 0; list && k < (size_t)count; k++) {
        list[k] = (char *)list + list_bytes + used;
        if (!narrow(wide[k], list[k], room - used)) {
            free(list);
            return NULL;
        }
        used += strlen(list[k]) + 1;
    }
    return list;
}

bool os_start_program(int *count, char ***arguments) {
    _setmode(_fileno(stdout), _O_BINARY);
    prepare_console();
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    if (!wide)
        return refuse_as_system();
    *arguments = narrow_arguments(*count, wide);
    LocalFree(wide);
    return *arguments != NULL;
}

bool os_has_terminal(void) {
    return has_terminal;
}

bool os_write_error(const char *text) {
    DWORD written;
    return WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, (DWORD)strlen(text), &written, NULL);
}

static void (*interrupt_handler)(void);

/* The status tells a shell what ended the process. */
static BOOL WINAPI interrupt(DWORD event) {
    if (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) {
        interrupt_handler();
        restore_console();
        TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT);
    }
    return FALSE;
}

void os_catch_interrupt(void (*handler)(void)) {
    interrupt_handler = handler;
    SetConsoleCtrlHandler(interrupt, TRUE);
}

void os_release_interrupt(void) {
    SetConsoleCtrlHandler(interrupt, FALSE);
}

/* A stream can't call a function here, so it fills a pipe that this thread reads. Closing the pipe
 * after a failure makes the later writes fail. */
static DWORD WINAPI hand_over(void *argument) {
    const OsRelay *relay = argument;
    char bytes[4096];
    for (int count; (count = _read(relay->source, bytes, sizeof bytes)) > 0;)
        if (!relay->receive(relay->data, bytes, (size_t)count))
            break;
    _close(relay->source);
    return 0;
}

bool os_relay_open(OsRelay *relay) {
    HANDLE source, sink;
    if (!CreatePipe(&source, &sink, NULL, 0))
        return refuse_as_system();
    relay->source = descriptor_on(source);
    relay->stream = stream_on(sink, "wb");
    if (relay->source >= 0 && relay->stream &&
        (relay->thread = CreateThread(NULL, 0, hand_over, relay, 0, NULL)))
        return true;
    if (relay->source >= 0)
        _close(relay->source);
    if (relay->stream)
        fclose(relay->stream);
    return false;
}

void os_relay_close(OsRelay *relay) {
    fclose(relay->stream);
    WaitForSingleObject(relay->thread, INFINITE);
    CloseHandle(relay->thread);
}
