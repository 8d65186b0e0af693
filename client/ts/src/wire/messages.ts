// The code that protoc makes from proto/fray/proto, by package.
export * as animation from "../gen/fray/proto/animation_pb.js";
export * as assets from "../gen/fray/proto/assets_pb.js";
export * as plain from "../gen/fray/proto/value_pb.js";
export * as wire from "../gen/fray/proto/wire_pb.js";
