import { protectedData as first } from '../phrases/protected-data.js';
import { amended } from './amend.js';

export const protectedData = {
  ...first,
};
