// Sorts a WebAssembly module's bytes by what they mean, and back. Opcodes, local variables, constants and offsets each
// follow patterns of their own, so apart they compress a tenth better. tools/bundle.mjs packs; the page unpacks.

const enum Stream {
  Other,
  Opcodes,
  LocalsRead,
  LocalsWritten,
  Constants,
  LoadOffsets,
  StoreOffsets,
  Labels,
  Functions,
  Sizes,
  Count,
}

const CODE_SECTION = 10;
const HEADER_LENGTH = 4 * Stream.Count;

/**
 * Goes through a module of `length` bytes, calling `move` once for each with its stream; `move` returns the byte.
 * Packing and unpacking take the same walk, so an instruction that it misreads costs compression, never correctness.
 */
function walk(length: number, move: (stream: Stream, position: number) => number): void {
  let position = 0;
  const byte = (stream: Stream) => (position < length ? move(stream, position++) : 0);
  const bytes = (stream: Stream, count: number) => {
    for (const end = Math.min(position + count, length); position < end;) byte(stream);
  };
  const number = (stream: Stream) => {
    let value = 0;
    for (let weight = 1, next = 128; next >= 128; weight *= 128) value += ((next = byte(stream)) & 127) * weight;
    return value;
  };
  const numbers = (stream: Stream, count: number) => {
    for (let done = 0; done < count && position < length; done++) number(stream);
  };
  const instruction = () => {
    const opcode = byte(Stream.Opcodes);
    if (opcode === 0x20) number(Stream.LocalsRead);
    else if (opcode === 0x21 || opcode === 0x22) number(Stream.LocalsWritten);
    else if (opcode === 0x41) number(Stream.Constants);
    else if (opcode >= 0x28 && opcode <= 0x3e) {
      number(Stream.Opcodes);
      number(opcode < 0x36 ? Stream.LoadOffsets : Stream.StoreOffsets);
    } else if (opcode === 0x10) number(Stream.Functions);
    else if ((opcode >= 0x02 && opcode <= 0x04) || (opcode >= 0x23 && opcode <= 0x26)) number(Stream.Opcodes);
    else if (opcode === 0x0c || opcode === 0x0d) number(Stream.Labels);
    else if (opcode === 0x0e) numbers(Stream.Labels, number(Stream.Labels) + 1);
    else if (opcode === 0x11) numbers(Stream.Opcodes, 2);
    else if (opcode === 0x42) number(Stream.Other);
    else if (opcode === 0x43 || opcode === 0x44) bytes(Stream.Other, opcode === 0x43 ? 4 : 8);
    else if (opcode === 0xfc) number(Stream.Opcodes);
  };
  const body = () => {
    const size = number(Stream.Sizes);
    const end = Math.min(position + size, length);
    numbers(Stream.Opcodes, 2 * number(Stream.Opcodes));
    while (position < end) instruction();
  };
  bytes(Stream.Other, 8);
  while (position < length) {
    const [section, size] = [byte(Stream.Other), number(Stream.Other)];
    if (section !== CODE_SECTION) bytes(Stream.Other, size);
    else for (let left = number(Stream.Other); left > 0 && position < length; left--) body();
  }
}

/** Where each stream starts, and then the streams. */
export function pack(module: Uint8Array): Uint8Array {
  const streams = Array.from({ length: Stream.Count }, (): number[] => []);
  walk(module.length, (stream, position) => {
    const byte = module[position] ?? 0;
    streams[stream]?.push(byte);
    return byte;
  });
  const packed = new Uint8Array(HEADER_LENGTH + module.length);
  let start = HEADER_LENGTH;
  streams.forEach((stream, index) => {
    new DataView(packed.buffer).setUint32(4 * index, start);
    packed.set(stream, start);
    start += stream.length;
  });
  return packed;
}

export function unpack(buffer: ArrayBuffer): Uint8Array<ArrayBuffer> {
  const [packed, module] = [new Uint8Array(buffer), new Uint8Array(buffer.byteLength - HEADER_LENGTH)];
  const cursors = Uint32Array.from({ length: Stream.Count }, (_, index) => new DataView(buffer).getUint32(4 * index));
  walk(module.length, (stream, position) => {
    const cursor = cursors[stream] ?? 0;
    cursors[stream] = cursor + 1;
    return (module[position] = packed[cursor] ?? 0);
  });
  return module;
}
