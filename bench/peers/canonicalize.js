// RFC 8785 over the whole document. Its digest is not the contract's, but the work is comparable.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import canonicalize from 'canonicalize';

console.log(hash('sha256', canonicalize(JSON.parse(readFileSync(process.argv[2], 'utf8')))));
