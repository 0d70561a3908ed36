-- Notes when some items changed, and forgets those that changed longest ago.
-- KEYS[1] a sorted set of items, by when each last changed. The empty item marks when the set began.
-- ARGV[1] its life in ms, ARGV[2] how many items to keep, ARGV[3] the time, then the items
-- Returns 1.
local changes, life, kept, now = KEYS[1], ARGV[1], tonumber(ARGV[2]), ARGV[3]
if redis.call('EXISTS', changes) == 0 then redis.call('ZADD', changes, now, '') end
for i = 4, #ARGV do redis.call('ZADD', changes, now, ARGV[i]) end
local spare = redis.call('ZCARD', changes) - kept
if spare > 0 then redis.call('ZREMRANGEBYRANK', changes, 0, spare - 1) end
redis.call('PEXPIRE', changes, life)
return 1
