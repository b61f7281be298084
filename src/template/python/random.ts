import { createHash, randomBytes } from 'node:crypto';
import { spend } from '../limits.ts';
import { numericOf } from './numbers.ts';
import { wrongType } from './values.ts';

const SIZE = 624;

function seedWords(seed: unknown): number[] {
  const bytes =
    typeof seed === 'string' && Buffer.concat([Buffer.from(seed), createHash('sha512').update(seed).digest()]);
  const number = bytes ? BigInt(`0x${bytes.toString('hex')}`) : numericOf(seed);
  if (typeof number !== 'bigint') return wrongType(seed, 'text or an integer as the seed');
  const digits = number.toString(16).replace('-', '');
  spend(digits.length + SIZE);
  const word = (index: number): string => digits.slice(-8 * index - 8, digits.length - 8 * index);
  return Array.from({ length: Math.ceil(digits.length / 8) }, (_, index) => Number.parseInt(word(index), 16));
}

/** The Mersenne Twister as Python seeds it, so that `random(seed=name)` picks what it picked under Ansible. */
function twister(key: readonly number[]): () => number {
  const state = new Uint32Array(SIZE);
  const at = (index: number): number => state[index % SIZE] ?? 0;
  const mixed = (index: number, factor: number): number => Math.imul(at(index - 1) ^ (at(index - 1) >>> 30), factor);
  state[0] = 19650218;
  for (let index = 1; index < SIZE; index++) state[index] = mixed(index, 1812433253) + index;
  let place = 1;
  const stir = (factor: number, addend: number): void => {
    state[place] = (at(place) ^ mixed(place, factor)) + addend;
    if (++place === SIZE) [state[0], place] = [at(SIZE - 1), 1];
  };
  for (let step = 0; step < Math.max(SIZE, key.length); step++)
    stir(1664525, (key[step % key.length] ?? 0) + (step % key.length));
  for (let step = 1; step < SIZE; step++) stir(1566083941, -place);
  state[0] = 0x80000000;
  let next = 0;
  return () => {
    const joined = (at(next) & 0x80000000) | (at(next + 1) & 0x7fffffff);
    let word = at(next + 397) ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[next++ % SIZE] = word;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  };
}

/** Picks integers from zero up to, and without, a positive bound. A seed of `null` is the system's randomness. */
export function picker(seed: unknown): (bound: bigint) => bigint {
  const word = seed === null ? (): number => randomBytes(4).readUInt32LE() : twister(seedWords(seed));
  return (bound) => {
    const bits = bound.toString(2).length;
    for (;;) {
      let number = 0n;
      for (let done = 0; done < bits; done += 32)
        number |= BigInt(word() >>> Math.max(32 - bits + done, 0)) << BigInt(done);
      spend(bits / 2);
      if (number < bound) return number;
    }
  };
}
