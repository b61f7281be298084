import { own } from '../../base/values.ts';

const ESCAPES: Record<string, string> = {
  ...{ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' },
  ...{ '\n': '', '\\': '\\', "'": "'", '"': '"' },
};

/** Decodes the backslash escapes of a Python string. As in Python, an unknown one such as `\d` stays as it is. */
export function decodeEscapes(text: string): string {
  return text.replace(
    /\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/gs,
    (all, code: string) => {
      if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
      return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (own(ESCAPES, code) ?? all);
    },
  );
}
