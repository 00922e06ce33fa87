#include "api/compile.h"

#include "api/stages.h"
#include "backend/build_program.h"
#include "backend/instructions.h"
#include "core/ir/graph_text.h"
#include "core/ir/verify.h"
#include "core/program/program_file.h"
#include "frontend/passes/passes.h"
#include "scheduler/lowering/lower.h"
#include "scheduler/lowering/passes.h"
#include "scheduler/schedule.h"
#include "scheduler/text/text.h"
#include "scheduler/verifiers/verifiers.h"

namespace systolix {

Program compile(const Graph& imported, const Target& target, const CompileOptions& options) {
  Stages stages(options);

  verify(imported);  // the caller may have built it, so a fault here is not the compiler's
  Graph graph = imported;
  stages.reach("imported", graph);
  for (const GraphPass& pass : kGraphPasses) {
    pass.run(graph);
    stages.reach(pass.name, graph);
  }

  Network network = lower(graph, imported.tensors.size(), target.hardware);
  stages.reach("layers", network);
  for (const NetworkPass& pass : kNetworkPasses) {
    pass.run(network, target.hardware);
    stages.reach(pass.name, network);
  }

  const Schedule schedule = make_schedule(graph, std::move(network), target);
  stages.reach("plan", schedule, graph, target.hardware);
  stages.reach("operations", Operations{schedule, target});

  Program program = build_program(imported, graph, schedule, target);
  check_program(program);  // a model can outgrow the address space
  stages.reach("instructions", Instructions{program});
  return program;
}

Program compile_and_reload(const Graph& imported, const Target& target) {
  const CompileOptions checked{.show_stage = {}, .checks_stages = true};
  return deserialize_program(serialize_program(compile(imported, target, checked)));
}

}  // namespace systolix
