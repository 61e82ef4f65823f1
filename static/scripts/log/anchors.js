// Multi-pattern substring search for tens of thousands of needles, in one pass over the text. Each
// needle is indexed by an anchor: a short substring that, if possible, no other needle is indexed by.

/** @typedef {{ index: number, letters: string, anchorEnd: number, anchorLength: number }} Needle */
/** @typedef {(index: number, start: number) => void} NeedleCallback */

/**
 * Returns a 30-bit hash of the end of a window of eight letters. `high` and `low` each contain the
 * low bytes of four letters, and `low` contains the most recent ones.
 * @typedef {(high: number, low: number) => number} WindowHasher
 */

/**
 * A needle uses the longest anchor length that does not exceed its own length.
 * @type {[length: number, hashWindow: WindowHasher][]}
 */
const ANCHOR_HASHERS = [
  [8, hashEightLetters],
  [5, hashFiveLetters],
  [3, hashThreeLetters],
];
const BLOOM_WORD_COUNT = 1 << 16;

export class AnchorIndex {
  /**
   * The key is the hash of the anchor.
   * @type {Map<number, Needle[]>}
   */
  needlesByAnchor = new Map();
  /** A Bloom filter of the anchors. Unlike `needlesByAnchor`, it fits in the CPU cache. */
  bloomFilter = new Int32Array(BLOOM_WORD_COUNT);
  /**
   * The needles that are shorter than every anchor length.
   * @type {Needle[]}
   */
  shortNeedles = [];

  /**
   * Indexes `letters` by its first unused anchor, or by its last anchor if all are in use.
   * @param {number} index
   * @param {string} letters
   */
  addNeedle(index, letters) {
    const hasher = ANCHOR_HASHERS.find(([length]) => length <= letters.length);
    if (!hasher)
      return void this.shortNeedles.push({ index, letters, anchorEnd: 0, anchorLength: 0 });
    const [length, hashWindow] = hasher;
    let [high, low, anchorEnd, hash] = [0, 0, 0, 0];
    while (
      anchorEnd < length ||
      (anchorEnd < letters.length && mayContainAnchor(this.bloomFilter, hash))
    ) {
      high = (high << 8) | (low >>> 24);
      low = (low << 8) | letters.charCodeAt(anchorEnd++);
      hash = hashWindow(high, low);
    }
    this.bloomFilter[getBloomWordIndex(hash)] |= getBloomMask(hash);
    const needles = this.needlesByAnchor.get(hash) ?? [];
    this.needlesByAnchor.set(hash, [
      ...needles,
      { index, letters, anchorEnd, anchorLength: length },
    ]);
  }

  /**
   * Calls `onNeedle` for each occurrence of a needle in `letters`, in no particular order.
   * @param {string} letters
   * @param {NeedleCallback} onNeedle
   */
  findNeedles(letters, onNeedle) {
    const { bloomFilter } = this;
    for (const needle of this.shortNeedles) {
      for (let start = -1; (start = letters.indexOf(needle.letters, start + 1)) >= 0;)
        onNeedle(needle.index, start);
    }
    // This loop processes every letter of a log. Iterating over ANCHOR_HASHERS would double its time.
    for (let end = 1, high = 0, low = 0; end <= letters.length; end++) {
      high = (high << 8) | (low >>> 24);
      low = (low << 8) | letters.charCodeAt(end - 1);
      const hash8 = hashEightLetters(high, low);
      const hash5 = hashFiveLetters(high, low);
      const hash3 = hashThreeLetters(high, low);
      if (mayContainAnchor(bloomFilter, hash8))
        this.verifyNeedles(hash8, 8, letters, end, onNeedle);
      if (mayContainAnchor(bloomFilter, hash5))
        this.verifyNeedles(hash5, 5, letters, end, onNeedle);
      if (mayContainAnchor(bloomFilter, hash3))
        this.verifyNeedles(hash3, 3, letters, end, onNeedle);
    }
  }

  /**
   * Calls `onNeedle` for each needle that occurs in `letters` with its anchor ending at `end`.
   * @param {number} anchorHash
   * @param {number} anchorLength
   * @param {string} letters
   * @param {number} end
   * @param {NeedleCallback} onNeedle
   */
  verifyNeedles(anchorHash, anchorLength, letters, end, onNeedle) {
    for (const needle of this.needlesByAnchor.get(anchorHash) ?? []) {
      const start = end - needle.anchorEnd;
      if (
        needle.anchorLength === anchorLength &&
        start >= 0 &&
        letters.startsWith(needle.letters, start)
      )
        onNeedle(needle.index, start);
    }
  }
}

/** @type {WindowHasher} */
function hashEightLetters(high, low) {
  return Math.imul(Math.imul(high, 0x85eb_ca6b) ^ low, 0x9e37_79b9) >>> 2;
}

/** @type {WindowHasher} */
function hashFiveLetters(high, low) {
  return hashEightLetters(high & 0xff, low);
}

/** @type {WindowHasher} */
function hashThreeLetters(_, low) {
  return hashEightLetters(0, low & 0xff_ffff);
}

/**
 * @param {Int32Array} bloomFilter
 * @param {number} hash
 */
function mayContainAnchor(bloomFilter, hash) {
  return (~bloomFilter[getBloomWordIndex(hash)] & getBloomMask(hash)) === 0;
}

/** @param {number} hash */
function getBloomWordIndex(hash) {
  return hash >>> 14;
}

/** @param {number} hash */
function getBloomMask(hash) {
  return (1 << (hash >>> 9)) | (1 << (hash >>> 4));
}
