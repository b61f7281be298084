import { hash } from 'node:crypto';
import { spend } from '../limits.ts';

export const SALT_LETTERS = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

/** The order in which each scheme writes the bytes of its digest, up to three at a time. */
function byteOrder(algorithm: string): number[][] {
  if (algorithm === 'md5') return [[0, 6, 12], [1, 7, 13], [2, 8, 14], [3, 9, 15], [4, 10, 5], [11]];
  const [count, turn, last] = algorithm === 'sha256' ? [10, 2, [31, 30]] : [21, 1, [63]];
  const triple = (index: number): number[] => [0, 1, 2].map((place) => index + count * ((place + index * turn) % 3));
  return [...Array.from({ length: count }, (_, index) => triple(index)), last];
}

function encode(digest: Buffer, algorithm: string): string {
  const letters = byteOrder(algorithm).flatMap((places) => {
    const bits = places.reduce((sum, place) => sum * 256 + (digest[place] ?? 0), 0);
    return Array.from({ length: places.length + 1 }, (_, index) => SALT_LETTERS[(bits >> (6 * index)) & 63]);
  });
  return letters.join('');
}

/** The checksum of the `$1$`, `$5$` and `$6$` password schemes of crypt(3). */
export function cryptChecksum(algorithm: string, password: Buffer, salt: Buffer, rounds: number): string {
  spend((rounds + password.length) * (4 + password.length / 32));
  const none = Buffer.alloc(0);
  const digest = (...parts: Buffer[]): Buffer => hash(algorithm, Buffer.concat(parts), 'buffer');
  const stretched = (part: Buffer, count: number): Buffer =>
    Buffer.alloc(part.length, digest(Buffer.alloc(part.length * count, part)));
  const isMd5 = algorithm === 'md5';
  const alternate = digest(password, salt, password);
  const start = [password, isMd5 ? Buffer.from('$1$') : none, salt, Buffer.alloc(password.length, alternate)];
  const byBit = isMd5 ? [password.subarray(0, 1), Buffer.alloc(1)] : [password, alternate];
  for (let bits = password.length; bits; bits >>= 1) start.push(byBit[bits & 1] ?? none);
  let result = digest(...start);
  const key = isMd5 ? password : stretched(password, password.length);
  const pepper = isMd5 ? salt : stretched(salt, 16 + (result[0] ?? 0));
  for (let round = 0; round < rounds; round++) {
    const [first, last] = round % 2 ? [key, result] : [result, key];
    result = digest(first, round % 3 ? pepper : none, round % 7 ? key : none, last);
  }
  return encode(result, algorithm);
}
