// Compiles a model with one int8 output, estimates its cycles, and runs it on the RTL.
//
// Usage: compile_and_run MODEL.tflite TARGET INPUT.npy
#include <systolix/systolix.h>

#include <iostream>

int main(int argc, char* argv[]) try {
  using namespace systolix;
  if (argc != 4) fail("usage", "usage: {} MODEL.tflite TARGET INPUT.npy", argv[0]);

  const Graph model = import_model(argv[1]);
  const Program program = compile(model, load_target(argv[2]));
  std::cout << "Estimated: " << estimate(program).cycles << " cycles\n";

  const Session session(program, Engine::kRtl);
  const std::vector inputs{read_array(session.inputs().at(0), argv[3])};
  const Execution result = session.run(inputs);
  std::cout << "Simulated: " << result.cycles << " cycles\nOutput:";
  for (const int8_t value : result.outputs[0].bytes.as<int8_t>()) std::cout << ' ' << +value;

  const bool is_exact = result.outputs == Session(model).run(inputs).outputs;
  std::cout << (is_exact ? "\nIt equals the reference.\n" : "\nIt is WRONG.\n");
  return is_exact ? 0 : 1;
} catch (const systolix::Error& error) {
  std::cerr << error.what() << '\n';
  return error.exit_status();
}
