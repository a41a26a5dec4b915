import { callIdsIn } from '../src/call-ids.js';

test.each([
  'a1\nb2\n',
  '\n a1 \n\n"b2"',
  '# May\na1\nb2',
  'a1, b2\n',
  'Call ID\na1\nb2\n',
  'Carrier log, May 2026\n\nid,From,CallSid\n1,"x, y",a1\n,,\n2,z,b2\n',
  'sep=;\n"To";"Contact ID"\n1;a1\n"To";"Contact ID"\n2;b2\n',
  'Interaction ID,Queue\na1,x\nb2,y\n',
  'Sid\tDuration\na1\t5\nb2\t6\n',
  '["a1", "b2"]',
  '```\na1\nb2\n```\n',
  'call_id,seconds\na1,5\nb2,6\nTotal,11\n',
  '{"call_id":"a1"}\n\n{"callId":"b2","id":2}\n',
])('%j lists two calls', (text) => expect(callIdsIn(text)).toEqual(['a1', 'b2']));

test.each([
  ['lists no call', 'call_id\n\n'],
  ['line 1 has several columns', 'from,to\n1,2\n'],
  ['line 1 could be an id or a title', 'Calls of May\na1\nb2\n'],
  ['line 1 could be an id or a title', 'Calls\na1\nb2\n'],
  ['line 1 could be an id or a title', 'a1\nid\nb2\n'],
  ['line 2 has more cells than its heading', 'call_id\na1,b2\n'],
  ['line 1 has several columns', 'CA-1,2026-05-01,61\n'],
  ['line 3 has no call id', 'call_id,to\na1,1\n,2\n'],
  ['rounded the id on line 2', 'call_id\n1.23457E+15\n'],
  ['item 2 has no call id', '["a1", 12345678901234567890]'],
])('a list is refused: %s', (message, text) => expect(() => callIdsIn(text)).toThrow(message));

test('an id may start with #', () => expect(callIdsIn('a1\n#17\n')).toEqual(['a1', '#17']));
