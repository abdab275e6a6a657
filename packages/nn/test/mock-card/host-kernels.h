// Put before a generated .cu file, this lets a C++ compiler build it for the host.
#include <math.h>
#include <string.h>
#include <ucontext.h>

#include <utility>

#define __global__
#define __device__
#define __forceinline__ inline
// Blocks run one after another, so they can all use the same memory.
#define __shared__ static

static struct { unsigned x; } blockIdx, threadIdx;

static float __fmul_rn(float a, float b) { return a * b; }

static float __uint_as_float(unsigned bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// Each thread of a block is a coroutine that yields at a barrier.
static const unsigned MOST_THREADS = 1024, STACK_BYTES = 16384;
static ucontext_t scheduler, threads[MOST_THREADS];
static char stacks[MOST_THREADS][STACK_BYTES];
static unsigned waiting;
static void (*body)(void**);
static void** bodyArguments;

static void __syncthreads() {
  waiting++;
  swapcontext(&threads[threadIdx.x], &scheduler);
}

static void start(unsigned thread) {
  threadIdx.x = thread;
  getcontext(&threads[thread]);
  threads[thread].uc_stack = {stacks[thread], 0, STACK_BYTES};
  threads[thread].uc_link = &scheduler;
  makecontext(&threads[thread], [] { body(bodyArguments); }, 0);
  swapcontext(&scheduler, &threads[thread]);
}

// False if only some threads of a block reach a barrier.
extern "C" bool runGrid(void (*kernel)(void**), void** arguments, unsigned blocks, unsigned size) {
  body = kernel;
  bodyArguments = arguments;
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
    waiting = 0;
    start(0);
    for (unsigned thread = 1; thread < size; thread++) {
      threadIdx.x = thread;
      waiting ? start(thread) : kernel(arguments);
    }
    while (waiting) {
      if (std::exchange(waiting, 0) != size) return false;
      // Upwards, so that a thread which read a later one's value before the barrier would find it stale.
      for (threadIdx.x = 0; threadIdx.x < size; threadIdx.x++) swapcontext(&scheduler, &threads[threadIdx.x]);
    }
  }
  return true;
}

template <class... Parameter, size_t... index>
static void spread(void (*kernel)(Parameter...), void** arguments, std::index_sequence<index...>) {
  kernel((Parameter)arguments[index]...);
}

template <class... Parameter>
static constexpr size_t arityOf(void (*)(Parameter...)) { return sizeof...(Parameter); }

#define EXPORT(kernel)                                        \
  extern "C" const size_t kernel##_arity = arityOf(kernel);   \
  extern "C" void kernel##_call(void** arguments) { spread(kernel, arguments, std::make_index_sequence<arityOf(kernel)>()); }
