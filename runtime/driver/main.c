// Runs the exported program on its stored inputs, and compares the outputs with the stored ones.
// The exit status is 0 if they match, 1 if they differ or the run fails, and 2 if it cannot start.
#include <stdio.h>
#include <string.h>

#include "program.h"
#include "systolix_platform.h"

static int refuse(const char* problem) {
  printf("error: %s\n", problem);
  return 2;
}

static bool matches(const struct systolix_model* model, uint32_t index) {
  const struct systolix_tensor* output = &model->program->outputs[index];
  const uint8_t* actual = systolix_tensor_data(model, output);
  const uint8_t* expected = sample_outputs[index];
  unsigned long wrong = 0;
  for (uint32_t i = 0; i < output->bytes; ++i) wrong += actual[i] != expected[i];
  if (wrong > 0) {
    printf("%s: %lu of %lu bytes differ\n", output->name, wrong, (unsigned long)output->bytes);
  }
  return wrong == 0;
}

int main(void) {
  struct systolix_platform platform;
  const char* problem = systolix_open_platform(&platform);
  if (problem != NULL) return refuse(problem);

  struct systolix_model model;
  enum systolix_result result =
      systolix_load(&model, &program, &platform.port, platform.memory, platform.time_limit);
  if (result == SYSTOLIX_BAD_BUFFER) {
    printf("The program needs %llu bytes, and there are %lu.\n",
           (unsigned long long)systolix_memory_needed(&program),
           (unsigned long)platform.memory.bytes);
  }
  if (result != SYSTOLIX_OK) return refuse(systolix_describe(result));

  for (uint32_t i = 0; i < program.input_count; ++i) {
    const struct systolix_tensor* input = &program.inputs[i];
    memcpy(systolix_tensor_data(&model, input), sample_inputs[i], input->bytes);
  }
  result = systolix_run(&model, platform.time_limit);
  if (result != SYSTOLIX_OK) {
    printf("FAIL: %s\n", systolix_describe(result));
    return 1;
  }
  bool passed = true;
  for (uint32_t i = 0; i < program.output_count; ++i) passed &= matches(&model, i);
  printf("%s after %llu cycles\n", passed ? "PASS" : "FAIL", (unsigned long long)model.cycles);
  return passed ? 0 : 1;
}
