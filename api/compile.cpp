#include "api/compile.h"

#include "backend/build_program.h"
#include "core/program/program_file.h"
#include "frontend/passes/simplify.h"
#include "scheduler/schedule.h"

namespace systolix {

Program compile(const Graph& imported, const Target& target) {
  const Graph graph = simplify(imported);
  const Schedule schedule = make_schedule(graph, imported.tensors.size(), target);
  Program program = build_program(imported, graph, schedule, target);
  check_program(program);  // a model can outgrow the address space
  return program;
}

Program compile_and_reload(const Graph& imported, const Target& target) {
  return deserialize_program(serialize_program(compile(imported, target)));
}

}  // namespace systolix
