// A game's own plain data as Protobuf, and back. What is read is not checked: see fray::fault_of().
#pragma once

#include <fray/combat/value.hpp>
#include <fray/proto/value.pb.h>

namespace fray::proto {

void write(const Value& value, plain::Value& out);
void write(const Value::Map& map, plain::Map& out);

Value read(const plain::Value& in);
Value::Map read(const plain::Map& in);

}  // namespace fray::proto
