// Between a Program and the tables of program_file.fbs. Private to core/program/program_file.cpp.
#pragma once

#include "core/program/program.h"
#include "core/program/program_file_generated.h"

namespace systolix {

// `builder` is fresh. Its buffer ends with the vector of constants, which is left empty.
flatbuffers::Offset<program_file::Program> write_tables(flatbuffers::FlatBufferBuilder& builder,
                                                        const Program& program);

// `tables` have passed the verifier. The result is not yet checked.
Program read_tables(const program_file::Program& tables, size_t buffer_bytes);

}  // namespace systolix
