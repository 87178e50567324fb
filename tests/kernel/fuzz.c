// Runs the kernel natively, in place of its host.c: `fuzz RECORDING ROUNDS`.
//
// A recording is the requests of one instance, each as its length and its words.
// Round 0 replays them as they are. Each later round damages a few words, in a process of its own.
// The kernel may answer or fail in its own way; anything else is a finding.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hash.h"
#include "host.h"
#include "kernel.h"
#include "request.h"

#define REFUSED 42
#define MOST_BYTES (1u << 28)
#define MOST_SECONDS 120

void host_fail(Failure, Array) { _exit(REFUSED); }

// Blocks always move, so that AddressSanitizer sees a pointer that was kept too long.
void *host_enlarge(void *block, u64 old_size, u64 size) {
  if (size > MOST_BYTES) host_fail(NO_MEMORY, (Array){});
  void *moved = calloc(size + SLACK, 1);
  if (block) memcpy(moved, block, old_size);
  free(block);
  return moved;
}

static void damage(u32 *words, u32 length) {
  static const u32 edges[] = {0, 1, 2, 255, 0xD800, 0x110000, INT32_MAX, 1u << 31, NONE - 1, NONE};
  // Lengths and options stand at the front, so half of the damage goes there.
  u32 *word = words + rand() % (rand() % 2 ? length : MIN(length, 40));
  switch (rand() % 4) {
    case 0: *word = edges[rand() % (sizeof edges / sizeof *edges)]; break;
    case 1: *word += rand() % 5 - 2; break;
    case 2: *word ^= 1u << rand() % 32; break;
    default: *word = words[rand() % length];
  }
}

static void replay(const u32 *at, const u32 *end, u32 round) {
  srand(round);
  u32 checksum = HASH_SEED;
  for (; at < end; at += 1 + at[0]) {
    u32 *request = request_make_room(at[0]);
    memcpy(request, at + 1, at[0] * sizeof(u32));
    while (round && rand() % 4 == 0) damage(request, at[0]);
    checksum = hash_array(checksum, kernel_answer());
  }
  if (!round) printf("%u\n", checksum);
}

int main(int, char **arguments) {
  FILE *file = fopen(arguments[1], "rb");
  fseek(file, 0, SEEK_END);
  long size = ftell(file);
  u32 *words = malloc(size), rounds = atoi(arguments[2]), refused = 0;
  rewind(file);
  const u32 *end = words + fread(words, 1, size, file) / sizeof(u32);
  for (u32 round = 0; round <= rounds; round++) {
    if (!fork()) {
      alarm(MOST_SECONDS);
      replay(words, end, round);
      fflush(stdout);
      _exit(0);
    }
    int status;
    wait(&status);
    if (status && !(WIFEXITED(status) && WEXITSTATUS(status) == REFUSED)) {
      fprintf(stderr, "Round %u ended with status %d.\n", round, status);
      _exit(1);
    }
    refused += status != 0;
  }
  printf("%u\n", refused);
  free(words);
}
