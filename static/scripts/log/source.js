// Decompresses and decodes a log that is plain or gzipped, in UTF-8 or UTF-16.

import { formatLabel } from "../common/labels.js";

const GZIP_MAGIC_NUMBER = "\x1f\x8b";
/** These formats are rejected, because searching their raw bytes would wrongly find no errors. */
const UNSUPPORTED_FORMATS = {
  zip: "PK\x03\x04",
  zstd: "\x28\xb5\x2f\xfd",
  xz: "\xfd7zXZ\0",
  bzip2: "BZh91AY&SY",
};
const MAX_MAGIC_NUMBER_LENGTH = 10;
/** @type {Record<string, string>} */
const ENCODINGS_BY_BOM = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" };
/** In bytes. Filtering one block takes a few milliseconds. */
const BLOCK_SIZE = 1 << 16;

/**
 * Yields the text of `logs` in blocks, with a line break between two logs.
 * @param {Blob[]} logs
 */
export async function* readLogs(logs) {
  for (const [index, log] of logs.entries()) {
    if (index > 0) yield { text: "\n", progress: index / logs.length };
    for await (const { text, progress } of readLog(log))
      yield { text, progress: (index + progress) / logs.length };
  }
}

/**
 * Yields the text of `log` in blocks. `progress` is the fraction of the file that has been read.
 * @param {Blob} log
 * @returns {AsyncGenerator<{ text: string, progress: number }>}
 */
async function* readLog(log) {
  const isGzipped = await detectGzip(log);
  let bytesRead = 0;
  const blockSplitter = new TransformStream({
    transform(/** @type {Uint8Array} */ bytes, controller) {
      bytesRead += bytes.length;
      for (const block of splitIntoBlocks(bytes)) controller.enqueue(block);
    },
  });
  const blocks = log.stream().pipeThrough(blockSplitter);
  const stream = isGzipped ? blocks.pipeThrough(new DecompressionStream("gzip")) : blocks;
  const reader = stream.getReader();
  /** @type {TextDecoder | undefined} */
  let decoder;
  try {
    for (;;) {
      const { value: bytes } = await reader.read().catch(throwReadError);
      if (!bytes) return;
      decoder ??= new TextDecoder(ENCODINGS_BY_BOM[String.fromCharCode(bytes[0], bytes[1])]);
      for (const block of splitIntoBlocks(bytes)) {
        yield { text: decoder.decode(block, { stream: true }), progress: bytesRead / log.size };
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * Returns whether `log` is gzipped. Throws a RangeError if it has one of `UNSUPPORTED_FORMATS`.
 * @param {Blob} log
 */
async function detectGzip(log) {
  const bytes = await log.slice(0, MAX_MAGIC_NUMBER_LENGTH).arrayBuffer().catch(throwReadError);
  const header = String.fromCharCode(...new Uint8Array(bytes));
  for (const [format, magicNumber] of Object.entries(UNSUPPORTED_FORMATS)) {
    if (header.startsWith(magicNumber)) throw new RangeError(formatLabel("log_packed", { format }));
  }
  return header.startsWith(GZIP_MAGIC_NUMBER);
}

/** @param {Uint8Array} bytes */
function* splitIntoBlocks(bytes) {
  for (let offset = 0; offset < bytes.length; offset += BLOCK_SIZE) {
    yield bytes.subarray(offset, offset + BLOCK_SIZE);
  }
}

/** @returns {never} */
function throwReadError() {
  throw new RangeError(formatLabel("log_unreadable"));
}
