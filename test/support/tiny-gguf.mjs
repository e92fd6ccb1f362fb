#!/usr/bin/env node
// Writes a 300 KB llama-architecture GGUF with seeded random weights and a byte tokenizer.
// It talks nonsense, but llama-server loads it, so the server's own templates, errors,
// streaming and prompt cache can be exercised with no download.  Usage: tiny-gguf.mjs OUT.gguf
import { writeFileSync } from "node:fs";

const U32 = 4,
  I32 = 5,
  F32 = 6,
  STRING = 8,
  ARRAY = 9;
const u32 = (n) => {
  const b = Buffer.alloc(4);
  b.writeUInt32LE(n);
  return b;
};
const u64 = (n) => {
  const b = Buffer.alloc(8);
  b.writeBigUInt64LE(BigInt(n));
  return b;
};
const f32 = (n) => {
  const b = Buffer.alloc(4);
  b.writeFloatLE(n);
  return b;
};
const str = (s) => Buffer.concat([u64(Buffer.byteLength(s)), Buffer.from(s)]);
const encode = { [U32]: u32, [I32]: u32, [F32]: f32, [STRING]: str };
const kv = (key, type, value) => Buffer.concat([str(key), u32(type), encode[type](value)]);
const kvArray = (key, type, values) =>
  Buffer.concat([str(key), u32(ARRAY), u32(type), u64(values.length), ...values.map(encode[type])]);

const NORMAL = 1,
  UNKNOWN = 2,
  CONTROL = 3,
  BYTE = 6;
const vocab = [
  ["<unk>", UNKNOWN],
  ["<s>", CONTROL],
  ["</s>", CONTROL],
  ["\u2581", NORMAL],
];
for (let b = 0; b < 256; b++)
  vocab.push([`<0x${b.toString(16).toUpperCase().padStart(2, "0")}>`, BYTE]);

const [embd, ff] = [64, 128];
const meta = [
  kv("general.architecture", STRING, "llama"),
  kv("general.name", STRING, "tiny"),
  kv("llama.context_length", U32, 65536),
  kv("llama.embedding_length", U32, embd),
  kv("llama.block_count", U32, 1),
  kv("llama.feed_forward_length", U32, ff),
  kv("llama.attention.head_count", U32, 1),
  kv("llama.attention.head_count_kv", U32, 1),
  kv("llama.rope.dimension_count", U32, embd),
  kv("llama.attention.layer_norm_rms_epsilon", F32, 1e-5),
  kv("tokenizer.ggml.model", STRING, "llama"),
  kvArray(
    "tokenizer.ggml.tokens",
    STRING,
    vocab.map(([text]) => text),
  ),
  kvArray(
    "tokenizer.ggml.scores",
    F32,
    vocab.map(() => 0),
  ),
  kvArray(
    "tokenizer.ggml.token_type",
    I32,
    vocab.map(([, type]) => type),
  ),
  kv("tokenizer.ggml.bos_token_id", U32, 1),
  kv("tokenizer.ggml.eos_token_id", U32, 2),
];
const tensors = {
  token_embd: [embd, vocab.length],
  output_norm: [embd],
  output: [embd, vocab.length],
  "blk.0.attn_norm": [embd],
  "blk.0.ffn_norm": [embd],
  "blk.0.attn_q": [embd, embd],
  "blk.0.attn_k": [embd, embd],
  "blk.0.attn_v": [embd, embd],
  "blk.0.attn_output": [embd, embd],
  "blk.0.ffn_gate": [embd, ff],
  "blk.0.ffn_up": [embd, ff],
  "blk.0.ffn_down": [ff, embd],
};

let seed = 1,
  offset = 0;
const random = () => {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647 - 0.5;
};
const infos = [],
  data = [];
for (const [name, dims] of Object.entries(tensors)) {
  const weights = Float32Array.from({ length: dims.reduce((a, b) => a * b) }, () =>
    dims.length === 1 ? 1 : random() * 0.1,
  );
  infos.push(
    Buffer.concat([str(`${name}.weight`), u32(dims.length), ...dims.map(u64), u32(0), u64(offset)]),
  );
  data.push(Buffer.from(weights.buffer));
  offset += weights.byteLength;
}
const head = Buffer.concat([
  Buffer.from("GGUF"),
  u32(3),
  u64(infos.length),
  u64(meta.length),
  ...meta,
  ...infos,
]);
writeFileSync(
  process.argv[2],
  Buffer.concat([head, Buffer.alloc((32 - (head.length % 32)) % 32), ...data]),
);
