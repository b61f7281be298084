/** These end a name even with nothing between them and the word before, as in `PGPASSWORD` and `dbpass`. */
const SECRET =
  /(pass(word|wd|_?phrase)?|pwd|(^|_|root|bind)pw|secret|token|authorization|cookie|(_|api|access|auth|private|secret)key|key_(data|unlock))$/;

/** Ordinary words, settings about a secret, and keys that open nothing, such as the claims that OIDC's `ID_KEY` names. */
const HARMLESS =
  /(^|_)((by_?|com|encom|sur|tres|over|under|multi|low_?|high_?)pass|oldpwd|(ask|update|max|min)_?(pass|password|token)|(pub|public|sort|partition|foreign|cache|routing|tag|label|topology)_key(_data)?)$|^(id|username|http_header)_key$/;

/** `dbPassword`, `DB-PASSWORD` and `db.password2` all give `db_password`. */
function snakeCase(name: string): string {
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ').toLowerCase();
  return words.match(/[a-z]+/g)?.join('_') ?? '';
}

/** True if the name says that its value is a secret. An ending that only tells the encoding does not count. */
export function namesSecret(name: string): boolean {
  // Every value of every task is asked about, and nearly no name has one of these in it.
  if (!/pass|pw|secret|token|authorization|cookie|key/i.test(name)) return false;
  const words = snakeCase(name.replace(/[_-]?b(ase)?64$/i, '')).replace(/_(hash|value)$/, '');
  return SECRET.test(words) && !HARMLESS.test(words);
}

/** True for a name such as `api_tokens`, whose list or map holds secrets. */
export function namesSecrets(name: string): boolean {
  return /(passwords|secrets|tokens|api_?keys)$/i.test(name);
}
