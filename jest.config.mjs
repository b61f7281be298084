const project = (displayName, testMatch, testPathIgnorePatterns = []) => ({
  displayName,
  testMatch,
  testPathIgnorePatterns,
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }] },
});

export default {
  testTimeout: 60_000,
  // A worker keeps the modules of every test file that it has run, so it is replaced before it fills its heap.
  workerIdleMemoryLimit: '1GB',
  maxWorkers: '100%',
  projects: [
    project('unit', ['<rootDir>/test/**/*.test.ts'], ['<rootDir>/test/shared/', '<rootDir>/test/live/']),
    project('shared', ['<rootDir>/test/shared/*.test.ts']),
    project('live', ['<rootDir>/test/live/*.test.ts']),
  ],
};
