// Each failure names a setting, and that setting then connects.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { tempFolder } from '../../support/files.js';
import { assertFails, assertReads, startTill } from '../../support/mssql/till.js';
import { needs } from '../../support/needs.js';

function selfSigned(name, bits = 2048, digest = 'sha256') {
  const folder = tempFolder();
  const [key, file] = ['key.pem', 'cert.pem'].map((each) => join(folder, each));
  const request = ['req', '-x509', '-newkey', `rsa:${bits}`, `-${digest}`, '-nodes', '-subj', `/CN=${name}`];
  execFileSync('openssl', [...request, '-keyout', key, '-out', file], { stdio: 'ignore' });
  return { key: readFileSync(key), cert: readFileSync(file), file };
}

const refuses = (args, advice, env) => assertFails(args, 4, 'tls-failed', advice, env);
const TRUSTING = { 'Trust Server Certificate': true };

describe('TLS', { ...needs(!spawnSync('openssl', ['version']).error, 'openssl'), concurrency: 2 }, () => {
  const tls = selfSigned('till.test');
  // What SQL Server made for itself until 2016.
  const fallback = { ...selfSigned('SSL_Self_Signed_Fallback', 1024, 'sha1'), ciphers: 'DEFAULT@SECLEVEL=0' };

  for (const [what, certificate] of Object.entries({ 'a self-signed': tls, 'a weak self-signed': fallback })) {
    test(`${what} certificate gets no login until it is accepted`, async () => {
      await using till = await startTill({ tls: certificate });
      await refuses([till.source()], /add TrustServerCertificate=true.*NODE_EXTRA_CA_CERTS/);
      assert.deepEqual(till.logins, []);
      await assertReads([till.source(TRUSTING)]);
      assert.equal(till.logins[0].protocol, 'TLSv1.2');
    });
  }

  test('a trusted certificate is verified, and so is its name', async () => {
    await using till = await startTill({ tls });
    const env = { NODE_EXTRA_CA_CERTS: tls.file };
    await refuses([till.source()], /HostNameInCertificate/, env);
    await assertReads([till.source({ HostNameInCertificate: 'till.test' })], env);
    await assertReads([till.source({ HostNameInCertificate: 'till.test', Encrypt: 'Strict' })], env);
    assert.equal(till.logins.at(-1).protocol, 'TLSv1.3');
  });

  test('Encrypt=strict always verifies, and needs 2022', async () => {
    await using recent = await startTill({ tls });
    await refuses([recent.source({ ...TRUSTING, Encrypt: 'Strict' })], /replace Encrypt=strict with Trust/);
    await using old = await startTill({ tls, version: 2005 });
    await refuses([old.source({ Encrypt: 'Strict' })], /needs SQL Server 2022/);
  });

  test('a server without TLS gets no login by default', async () => {
    await using till = await startTill({ version: 2005 });
    await refuses([till.source({ Encrypt: '' })], /doesn't offer TLS.*Encrypt=false/);
    assert.deepEqual(till.logins, []);
    await assertReads([till.source({ Encrypt: false })]);
  });

  test('a server that requires TLS', async () => {
    await using till = await startTill({ tls, requiresTls: true });
    await refuses([till.source({ Encrypt: false })], /Remove Encrypt=false/);
  });

  test('TLS 1.0 needs --legacy-tls, which still verifies', async () => {
    await using till = await startTill({
      version: 2005,
      tls: { ...fallback, minVersion: 'TLSv1', maxVersion: 'TLSv1' },
    });
    await refuses([till.source(TRUSTING)], /TLS 1\.0 only\. Add --legacy-tls/);
    await refuses([till.source(), '--legacy-tls'], /TrustServerCertificate=true/);
    await assertReads([till.source(TRUSTING), '--legacy-tls']);
    assert.equal(till.logins[0].protocol, 'TLSv1');
  });

  test('a server that hangs up during the handshake', async () => {
    await using till = Object.assign(await startTill({ tls }), { fault: 'hang up on TLS' });
    await refuses([till.source()], /Add --legacy-tls/);
    await refuses([till.source(), '--legacy-tls'], /even with --legacy-tls.*Encrypt=false/);
  });
});
