// A Windows program that compiles HLSL files as wgpu does, with either of Microsoft's compilers. It is run under Wine.
//
//   hlsl.exe fxc PATH/d3dcompiler_47.dll
//   hlsl.exe dxc PATH/dxcompiler.dll
//
// Each line of standard input is `FILE ENTRY_POINT PROFILE`, such as `a.hlsl main cs_5_1`. For each, it prints
// `compiled FILE MILLISECONDS`, or `refused FILE` and then the compiler's message. It fails if any file was refused.

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The room for each word of a line of input, with its closing zero. The widths given to `scanf` are one less.
#define WORD_BYTES 512

typedef struct {
    char file[WORD_BYTES], entry[WORD_BYTES], profile[WORD_BYTES];
    char *source;
    size_t source_bytes;
} Job;

// A compiler returns whether it accepted the job's source, and may set `message`.
typedef bool Compiler(HMODULE library, const Job *job, ID3DBlob **message);

// MinGW has no header for DXC, so its interfaces are declared here, as far as they are used. Each table of methods
// starts with the three of `IUnknown`.
typedef struct {
    const void *text;
    size_t bytes;
    UINT code_page;
} DxcSource;

typedef struct DxcResult {
    const struct {
        void *query_interface, *add_reference;
        ULONG (*release)(struct DxcResult *);
        HRESULT (*status)(struct DxcResult *, HRESULT *);
        void *code;
        HRESULT (*errors)(struct DxcResult *, ID3DBlob **);
    } *methods;
} DxcResult;

typedef struct DxcCompiler {
    const struct {
        void *query_interface, *add_reference;
        ULONG (*release)(struct DxcCompiler *);
        HRESULT (*compile)(struct DxcCompiler *, const DxcSource *, const wchar_t **arguments, UINT32 count,
                           void *includes, const GUID *wanted, DxcResult **);
    } *methods;
} DxcCompiler;

typedef HRESULT DxcCreateInstance(const GUID *class, const GUID *wanted, DxcCompiler **);

static const GUID COMPILER_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID COMPILER_INTERFACE = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID RESULT_INTERFACE = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

// Ends the program with a message, unless `holds`.
static void require(bool holds, const char *failure, const char *subject) {
    if (holds) return;
    fprintf(stderr, "%s %s\n", failure, subject);
    exit(2);
}

static void *function_of(HMODULE library, const char *name) {
    void *function = (void *)GetProcAddress(library, name);
    require(function, "the library has no", name);
    return function;
}

static bool fxc(HMODULE library, const Job *job, ID3DBlob **message) {
    pD3DCompile compile = function_of(library, "D3DCompile");
    ID3DBlob *code = NULL;
    HRESULT status = compile(job->source, job->source_bytes, job->file, NULL, NULL, job->entry, job->profile,
                             D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, message);
    if (code) ID3D10Blob_Release(code);
    return SUCCEEDED(status);
}

static bool dxc(HMODULE library, const Job *job, ID3DBlob **message) {
    DxcCreateInstance *create = function_of(library, "DxcCreateInstance");
    DxcCompiler *compiler;
    require(SUCCEEDED(create(&COMPILER_CLASS, &COMPILER_INTERFACE, &compiler)), "cannot start", "DXC");

    wchar_t entry[WORD_BYTES], profile[WORD_BYTES];
    mbstowcs(entry, job->entry, WORD_BYTES);
    mbstowcs(profile, job->profile, WORD_BYTES);
    const wchar_t *arguments[] = {L"-E", entry, L"-T", profile, L"-HV", L"2018", L"-no-warnings", L"-Ges"};
    DxcSource source = {job->source, job->source_bytes, CP_UTF8};
    DxcResult *result;
    HRESULT status =
        compiler->methods->compile(compiler, &source, arguments, ARRAYSIZE(arguments), NULL, &RESULT_INTERFACE, &result);
    require(SUCCEEDED(status), "DXC gave no result for", job->file);

    result->methods->status(result, &status);
    result->methods->errors(result, message);
    result->methods->release(result);
    compiler->methods->release(compiler);
    // wgpu takes any message from DXC as a failure.
    bool has_message = *message && ID3D10Blob_GetBufferSize(*message) > 1;
    return SUCCEEDED(status) && !has_message;
}

static void read_source(Job *job) {
    FILE *file = fopen(job->file, "rb");
    require(file, "cannot open", job->file);
    fseek(file, 0, SEEK_END);
    job->source_bytes = ftell(file);
    rewind(file);
    job->source = malloc(job->source_bytes);
    require(job->source && fread(job->source, job->source_bytes, 1, file) == 1, "cannot read", job->file);
    fclose(file);
}

int main(int count, char **arguments) {
    bool is_known = count == 3 && (!strcmp(arguments[1], "fxc") || !strcmp(arguments[1], "dxc"));
    require(is_known, "usage:", "hlsl.exe fxc|dxc LIBRARY");
    Compiler *compiler = strcmp(arguments[1], "fxc") ? dxc : fxc;
    HMODULE library = LoadLibraryA(arguments[2]);
    require(library, "cannot load", arguments[2]);

    bool is_any_refused = false;
    Job job;
    while (scanf("%511s %511s %511s", job.file, job.entry, job.profile) == 3) {
        read_source(&job);
        ID3DBlob *message = NULL;
        DWORD start = GetTickCount();
        if (compiler(library, &job, &message)) {
            printf("compiled %s %lu\n", job.file, GetTickCount() - start);
        } else {
            is_any_refused = true;
            printf("refused %s\n", job.file);
            if (message) printf("%.*s\n", (int)ID3D10Blob_GetBufferSize(message), (char *)ID3D10Blob_GetBufferPointer(message));
        }
        fflush(stdout);
        if (message) ID3D10Blob_Release(message);
        free(job.source);
    }
    return is_any_refused;
}
