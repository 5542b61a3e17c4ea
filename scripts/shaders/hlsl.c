// Compiles HLSL with one of Microsoft's compilers and the flags that wgpu gives it.
// Usage: hlsl fxc|dxc LIBRARY
// Each line of input is a file, an entry point and a profile. The answer is the errors, if any,
// and then a line with a form feed.

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NAME = 256, MAX_SOURCE = 1 << 22, UTF_8 = 65001 };

typedef struct {
    const char *text;
    size_t bytes;
    UINT encoding;
} Source;

// The starts of DXC's IDxcOperationResult and IDxcCompiler3, whose header MinGW lacks.
typedef struct Outcome {
    const struct {
        IUnknownVtbl unknown;
        HRESULT(WINAPI *status)(struct Outcome *, HRESULT *);
        HRESULT(WINAPI *object)(struct Outcome *, ID3DBlob **);
        HRESULT(WINAPI *errors)(struct Outcome *, ID3DBlob **);
    } *methods;
} Outcome;

typedef struct Compiler {
    const struct {
        IUnknownVtbl unknown;
        HRESULT(WINAPI *compile)(struct Compiler *, const Source *, LPCWSTR *, UINT32, void *, REFIID, Outcome **);
    } *methods;
} Compiler;

static const GUID COMPILER_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID RESULT = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

typedef void (*Function)(void);
typedef HRESULT(WINAPI *CreateInstance)(REFCLSID, REFIID, Compiler **);

static void report(HRESULT status, ID3DBlob *errors) {
    if (FAILED(status)) {
        printf("failed with %#lx\n", (unsigned long)status);
        if (errors) printf("%.*s", (int)ID3D10Blob_GetBufferSize(errors), (char *)ID3D10Blob_GetBufferPointer(errors));
    }
}

static void fxc(Function function, const Source *source, const char *entry, const char *profile) {
    ID3DBlob *object = NULL, *errors = NULL;
    HRESULT status = ((pD3DCompile)function)(source->text, source->bytes, "hlsl", NULL, NULL, entry, profile,
                                             D3DCOMPILE_ENABLE_STRICTNESS, 0, &object, &errors);
    report(status, errors);
    if (object) ID3D10Blob_Release(object);
    if (errors) ID3D10Blob_Release(errors);
}

static void dxc(Function function, const Source *source, const char *entry, const char *profile) {
    WCHAR wide_entry[MAX_NAME], wide_profile[MAX_NAME];
    MultiByteToWideChar(CP_UTF8, 0, entry, -1, wide_entry, MAX_NAME);
    MultiByteToWideChar(CP_UTF8, 0, profile, -1, wide_profile, MAX_NAME);
    LPCWSTR flags[] = {L"-E", wide_entry, L"-T", wide_profile, L"-HV", L"2018", L"-no-warnings", L"-Ges"};

    Compiler *compiler = NULL;
    Outcome *outcome = NULL;
    ID3DBlob *errors = NULL;
    HRESULT status = ((CreateInstance)function)(&COMPILER_CLASS, &COMPILER_3, &compiler);
    if (SUCCEEDED(status)) {
        status = compiler->methods->compile(compiler, source, flags, ARRAYSIZE(flags), NULL, &RESULT, &outcome);
    }
    if (SUCCEEDED(status)) {
        outcome->methods->status(outcome, &status);
        outcome->methods->errors(outcome, &errors);
    }
    report(status, errors);
    if (errors) ID3D10Blob_Release(errors);
    if (outcome) IUnknown_Release((IUnknown *)outcome);
    if (compiler) IUnknown_Release((IUnknown *)compiler);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    int is_fxc = strcmp(arguments[1], "fxc") == 0;
    HMODULE library = LoadLibraryA(arguments[2]);
    Function function = library ? (Function)GetProcAddress(library, is_fxc ? "D3DCompile" : "DxcCreateInstance") : NULL;
    if (!function) {
        fprintf(stderr, "%s cannot be loaded: error %lu\n", arguments[2], GetLastError());
        return 1;
    }

    static char text[MAX_SOURCE];
    char path[MAX_NAME], entry[MAX_NAME], profile[MAX_NAME];
    while (scanf("%255s %255s %255s", path, entry, profile) == 3) {
        FILE *file = fopen(path, "rb");
        if (!file) {
            perror(path);
            return 1;
        }
        Source source = {text, fread(text, 1, MAX_SOURCE, file), UTF_8};
        fclose(file);
        (is_fxc ? fxc : dxc)(function, &source, entry, profile);
        printf("\n\f\n");
        fflush(stdout);
    }
    return 0;
}
