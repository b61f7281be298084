import { resolve } from 'node:path';
import { testScripts } from './scripts.ts';

testScripts(resolve('../shared/faults'));
