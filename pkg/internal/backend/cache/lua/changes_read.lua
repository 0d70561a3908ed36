-- Lists the items that have changed since a time, the latest first.
-- KEYS[1] the sorted set that changes_put.lua keeps
-- ARGV[1] that time, ARGV[2] the most items to return, ARGV[3] the time now
-- Returns the time of the oldest change that the set has, or now if there is no set, and then the items.
local changes, since, most, now = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
local reply = redis.call('ZREVRANGEBYSCORE', changes, '+inf', since, 'LIMIT', 0, most)
local oldest = redis.call('ZRANGE', changes, 0, 0, 'WITHSCORES')
table.insert(reply, 1, oldest[2] or now)
return reply
