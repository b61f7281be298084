import { createCipheriv, createHmac, pbkdf2Sync } from 'node:crypto';

/** Text as `ansible-vault encrypt` would write it. */
export function encrypt(text: string, password: string): string {
  const salt = Buffer.alloc(32, 7);
  const keys = pbkdf2Sync(password, salt, 10_000, 80, 'sha256');
  const padding = 16 - (text.length % 16);
  const cipher = createCipheriv('aes-256-ctr', keys.subarray(0, 32), keys.subarray(64));
  const data = cipher.update(Buffer.concat([Buffer.from(text), Buffer.alloc(padding, padding)]));
  const parts = [salt, createHmac('sha256', keys.subarray(32, 64)).update(data).digest(), data];
  return `$ANSIBLE_VAULT;1.1;AES256\n${Buffer.from(parts.map((part) => part.toString('hex')).join('\n')).toString('hex')}`;
}
