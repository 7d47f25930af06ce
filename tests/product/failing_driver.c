// A Vulkan driver that is lavapipe until it fails, and fails from then on. FAULT is `lost` or `memory`.
// It fails once the file FAULT_FILE exists, or after FAULT_AFTER calls that could have failed.
// With the FAULT `shifts` no call fails, but its shaders shift signed numbers as if they had no sign. It is still a
// software driver, which `--backend auto` passes over.
// With the FAULT `card` nothing is wrong, but it calls itself a discrete card, and so is given a card's shapes.
// With the FAULT `barriers` it is such a card, and any shader that has a barrier does an OR for each XOR.

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_MEMORY = -2, LOST = -4 };
typedef void *(*Lookup)(void *, const char *);
// None of the calls below takes more than six words.
typedef int (*Call)(void *, void *, void *, void *, void *, void *);

static Lookup device_lookup;
static void *device;

static void *lavapipe(const char *name) { return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name); }

static int is_fault(const char *name) { return !strcmp(getenv("FAULT"), name); }

static int fails(int code) {
    static atomic_int calls;
    const char *file = getenv("FAULT_FILE");
    if (!is_fault(code == LOST ? "lost" : "memory")) return 0;
    if (file ? access(file, F_OK) != 0 : calls++ < atoi(getenv("FAULT_AFTER"))) return 0;
    // A lost device does no more work, so its resources may be freed at once.
    if (code == LOST) ((int (*)(void *))device_lookup(device, "vkDeviceWaitIdle"))(device);
    return 1;
}

#define CALLS(EACH)                                                                                   \
    EACH(vkQueueSubmit, LOST) EACH(vkQueuePresentKHR, LOST) EACH(vkAcquireNextImageKHR, LOST)         \
    EACH(vkWaitSemaphores, LOST) EACH(vkWaitForFences, LOST) EACH(vkGetSemaphoreCounterValue, LOST)   \
    EACH(vkQueueWaitIdle, LOST) EACH(vkDeviceWaitIdle, LOST)                                          \
    EACH(vkAllocateMemory, OUT_OF_MEMORY) EACH(vkCreateBuffer, OUT_OF_MEMORY) EACH(vkCreateImage, OUT_OF_MEMORY)

#define WRAP(name, code)                                                              \
    static Call real_##name;                                                          \
    static int failing_##name(void *a, void *b, void *c, void *d, void *e, void *f) { \
        return fails(code) ? code : real_##name(a, b, c, d, e, f);                    \
    }
CALLS(WRAP)

struct Module { int type; void *next; unsigned flags; size_t bytes; unsigned *words; };
enum { HEADER_WORDS = 5, SHIFT_RIGHT_LOGICAL = 194, SHIFT_RIGHT_ARITHMETIC = 195, OR = 197, XOR = 198, BARRIER = 224 };

// Gives every instruction with the opcode `from` the opcode `to`, and returns how many there were.
static int replace(struct Module *module, unsigned from, unsigned to) {
    int count = 0;
    for (size_t at = HEADER_WORDS; at < module->bytes / 4; at += module->words[at] >> 16) {
        if ((module->words[at] & 0xffff) != from) continue;
        module->words[at] += to - from;
        count++;
    }
    return count;
}

static int miscompile(void *handle, struct Module *given, void *allocator, void *made) {
    struct Module module = *given;
    module.words = memcpy(malloc(module.bytes), given->words, module.bytes);
    if (is_fault("shifts")) replace(&module, SHIFT_RIGHT_ARITHMETIC, SHIFT_RIGHT_LOGICAL);
    if (is_fault("barriers") && replace(&module, BARRIER, BARRIER)) replace(&module, XOR, OR);
    int outcome = ((Call)device_lookup(handle, "vkCreateShaderModule"))(handle, &module, allocator, made, 0, 0);
    free(module.words);
    return outcome;
}

static void *failing_lookup(void *handle, const char *wanted) {
    void *found = device_lookup(device = handle, wanted);
    if (!strcmp(wanted, "vkCreateShaderModule")) return miscompile;
#define SWAP(name, code) \
    if (found && !strcmp(wanted, #name)) return real_##name = found, failing_##name;
    CALLS(SWAP)
    return found;
}

// The start of VkPhysicalDeviceProperties.
struct Properties { unsigned api, driver, vendor, device, kind; };
enum { DISCRETE_CARD = 2 };
static void (*real_properties)(void *, struct Properties *);

static void as_card(void *adapter, struct Properties *properties) {
    real_properties(adapter, properties);
    properties->kind = DISCRETE_CARD;
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *wanted) {
    void *found = ((Lookup)lavapipe(__func__))(instance, wanted);
    int asks_kind = !strcmp(wanted, "vkGetPhysicalDeviceProperties");
    if (found && asks_kind && (is_fault("card") || is_fault("barriers"))) return real_properties = found, as_card;
    if (!found || strcmp(wanted, "vkGetDeviceProcAddr")) return found;
    device_lookup = found;
    return failing_lookup;
}

int vk_icdNegotiateLoaderICDInterfaceVersion(unsigned *version) {
    return ((int (*)(unsigned *))lavapipe(__func__))(version);
}
