import { createDecipheriv, createHmac, pbkdf2Sync, timingSafeEqual } from 'node:crypto';
import { InputError, type Location } from './errors.ts';
import type { Secrets } from './secrets.ts';
import { UnknownError } from './unknown.ts';

const HEADER = '$ANSIBLE_VAULT;';

export function isVaultText(text: string): boolean {
  return text.trimStart().startsWith(HEADER);
}

/** Opens Ansible Vault text (formats 1.1 and 1.2) with any of a run's passwords. */
export class Vault {
  /** Set for validation, where what cannot be opened for want of a password is unknown instead of a mistake. */
  optional = false;
  readonly #passwords: readonly string[];

  constructor(
    passwords: readonly string[],
    readonly secrets: Secrets,
  ) {
    this.#passwords = passwords;
    secrets.add(passwords);
  }

  decrypt(text: string, location?: Location): Buffer {
    const [header = '', ...body] = text.trim().split(/\s*\n\s*/);
    const [salt, mac, data] = Buffer.from(body.join(''), 'hex')
      .toString()
      .split('\n')
      .map((part) => Buffer.from(part, 'hex'));
    if (!/^\$ANSIBLE_VAULT;1\.[12];AES256(;|$)/.test(header) || !salt || mac?.length !== 32 || !data) {
      throw new InputError('the vault text is damaged, or is not Ansible Vault 1.1 or 1.2 with AES256.', location);
    }
    for (const password of this.#passwords) {
      const keys = pbkdf2Sync(password, salt, 10_000, 80, 'sha256');
      if (!timingSafeEqual(createHmac('sha256', keys.subarray(32, 64)).update(data).digest(), mac)) continue;
      const padded = createDecipheriv('aes-256-ctr', keys.subarray(0, 32), keys.subarray(64)).update(data);
      return padded.subarray(0, padded.length - (padded.at(-1) ?? 0));
    }
    const Failure = this.optional && !this.#passwords.length ? UnknownError : InputError;
    throw new Failure(
      this.#passwords.length
        ? 'the vault password is wrong.'
        : 'a vault password is needed: give --vault-password-file or --ask-vault-pass.',
      location,
    );
  }
}

/** A `!vault` value. It is opened only when used, so an unused one needs no password. */
export class Vaulted {
  readonly #open: () => string;
  #text: string | undefined;

  constructor(ciphertext: string, vault: Vault, location: Location) {
    this.#open = (): string => {
      const text = vault.decrypt(ciphertext, location).toString();
      vault.secrets.add(text);
      return text;
    };
  }

  reveal(): string {
    this.#text ??= this.#open();
    return this.#text;
  }
}
