//! Multi-pattern substring search for tens of thousands of needles, in one pass over the text.
//!
//! Each needle is indexed by an anchor: a short substring that, if possible, no other needle is
//! indexed by. An Aho-Corasick automaton would also work, but building one for this many needles
//! takes longer than reading a typical log.

use foldhash::HashMap;

use super::haystack::find_substrings;

/// In bytes. A needle uses the longest anchor length that does not exceed its own length.
const ANCHOR_LENGTHS: [usize; 3] = [8, 5, 3];
const BLOOM_WORD_COUNT: usize = 1 << 15;

pub struct AnchorIndex {
    /// The key is the anchor's bytes as a big-endian integer.
    needles_by_anchor: HashMap<u64, Vec<Needle>>,
    /// A Bloom filter of the anchors. Unlike `needles_by_anchor`, it fits in the CPU cache.
    bloom_filter: Box<[u64; BLOOM_WORD_COUNT]>,
    /// The needles that are shorter than every anchor length, with their indices.
    short_needles: Vec<(usize, Box<[u8]>)>,
}

struct Needle {
    index: usize,
    letters: Box<[u8]>,
    /// The offset in `letters` at which the anchor ends.
    anchor_end: usize,
    /// A copy of the last of `letters`, which rejects most offsets without a cache miss.
    last_letter: u8,
}

impl AnchorIndex {
    pub fn new<'a>(needles: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut anchors = Self {
            needles_by_anchor: HashMap::default(),
            bloom_filter: Box::new([0; _]),
            short_needles: Vec::new(),
        };
        for (index, letters) in needles.enumerate() {
            anchors.add_needle(index, letters);
        }
        anchors
    }

    /// Calls `on_needle` with the index and the offset of each occurrence of a needle in `letters`,
    /// in no particular order.
    pub fn find_needles(&self, letters: &[u8], mut on_needle: impl FnMut(usize, usize)) {
        for (index, needle) in &self.short_needles {
            find_substrings(letters, needle).for_each(|start| on_needle(*index, start));
        }
        let mut window = 0;
        for (end, &byte) in (1..).zip(letters) {
            window = append_byte(window, byte);
            for length in ANCHOR_LENGTHS {
                let anchor = window & (u64::MAX >> (64 - 8 * length));
                if self.may_contain_anchor(anchor) && end >= length {
                    self.verify_needles(anchor, letters, end, &mut on_needle);
                }
            }
        }
    }

    fn add_needle(&mut self, index: usize, letters: &[u8]) {
        let Some((anchor_end, anchor)) = self.select_anchor(letters) else {
            return self.short_needles.push((index, letters.into()));
        };
        let (word_index, mask) = get_bloom_bits(anchor);
        self.bloom_filter[word_index] |= mask;
        let needle = Needle {
            index,
            letters: letters.into(),
            anchor_end,
            last_letter: letters[letters.len() - 1],
        };
        self.needles_by_anchor
            .entry(anchor)
            .or_default()
            .push(needle);
    }

    /// Calls `on_needle` for each needle that occurs in `letters` with `anchor` ending at `end`.
    #[cold]
    fn verify_needles(
        &self,
        anchor: u64,
        letters: &[u8],
        end: usize,
        on_needle: &mut impl FnMut(usize, usize),
    ) {
        for needle in self.needles_by_anchor.get(&anchor).into_iter().flatten() {
            if let Some(start) = end.checked_sub(needle.anchor_end)
                && letters.get(start + needle.letters.len() - 1) == Some(&needle.last_letter)
                && letters[start..].starts_with(&needle.letters)
            {
                on_needle(needle.index, start);
            }
        }
    }

    /// Returns the end offset and the value of the first unused anchor in `letters`, or of the last
    /// anchor if all are in use. Returns `None` if `letters` is too short for an anchor.
    fn select_anchor(&self, letters: &[u8]) -> Option<(usize, u64)> {
        let length = ANCHOR_LENGTHS
            .into_iter()
            .find(|&length| length <= letters.len())?;
        let values = letters
            .windows(length)
            .map(|window| window.iter().copied().fold(0, append_byte));
        let anchors = (length..).zip(values);
        anchors
            .clone()
            .find(|&(_, anchor)| !self.may_contain_anchor(anchor))
            .or_else(|| anchors.last())
    }

    fn may_contain_anchor(&self, anchor: u64) -> bool {
        let (word_index, mask) = get_bloom_bits(anchor);
        self.bloom_filter[word_index] & mask == mask
    }
}

fn append_byte(window: u64, byte: u8) -> u64 {
    window << 8 | u64::from(byte)
}

/// Returns the Bloom filter's word index and two-bit mask for `anchor`, using Fibonacci hashing.
fn get_bloom_bits(anchor: u64) -> (usize, u64) {
    let hash = anchor.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    (
        (hash >> 17) as usize % BLOOM_WORD_COUNT,
        1 << (hash % 64) | 1 << (hash / 64 % 64),
    )
}
