// Scores the specificity of words from two fixed lists. The site's IDF is unreliable for this:
// among 100 messages, "file" can be as rare as "quota".

import { WORD_POINTS } from "./weights.js";

/** @param {string} words */
const parseWordSet = (words) => new Set(words.split(/\s+/));

export const STOP_WORDS =
  parseWordSet(`a an and are as at be by can cannot could error exception failed for from has in invalid is
  it must no not of on or s t that the this to was with`);

/** Words that are frequent in the error messages of most projects. */
const COMMON_WORDS =
  parseWordSet(`access add address after all allowed already an another any argument arguments array
  attribute available bad base been before being between block body both bound bounds buffer build but byte bytes cache
  call called character characters check class client close closed code column command config configuration connect
  connection contain contains content context convert couldn create creating current data database default defined
  delete denied did dir directory do does doesn don duplicate during either element elements empty enabled encoding end
  entry equal errors event execute exist exists expected expression fail failure false fatal field fields file files
  find first flag format found function get getting given got greater group handle have header host http id if illegal
  implemented incompatible incorrect index information init initialize input install instance instead int integer
  internal into item its json key keys known least length less level limit line list load loading local log long make
  malformed many map match max maximum may memory message method mismatch missing mode module more multiple name names
  need needs negative network new nil node non none null number object objects occurred offset one only open opening
  operation option options order other out output package parameter parameters parse parsing pass passed path
  permission please port positive process property provide provided query range read reading received reference
  remote remove request requested require required requires resolve resource response result return returned root run
  running runtime same see send server service session set setting should size so socket source specified specify
  start started state status stream string such support supported syntax system table target task than there time
  timeout token too true try trying two type types unable undefined unexpected unknown unrecognized unsupported up
  update url use used user using valid value values variable version warning were when which while will without
  write writing wrong yet you your zero`);

/** A word of at least this length is usually an identifier, such as `HostKeyCallback`. */
const MIN_LONG_WORD_LENGTH = 12;

/**
 * Returns the total confidence points of the distinct `words`.
 * @param {Iterable<string>} words Folded words.
 */
export function computeSpecificity(words) {
  return [...new Set(words)].reduce((sum, word) => sum + getWordPoints(word), 0);
}

/**
 * A single letter, digit or Chinese character counts as a stop word, and an exception class as a
 * common word.
 * @param {string} word
 */
function getWordPoints(word) {
  if (word.length === 1 || STOP_WORDS.has(word)) return WORD_POINTS.stop;
  if (word.length === 2 || COMMON_WORDS.has(word) || /(?:error|exception)$/.test(word))
    return WORD_POINTS.common;
  return word.length < MIN_LONG_WORD_LENGTH ? WORD_POINTS.rare : WORD_POINTS.long;
}
