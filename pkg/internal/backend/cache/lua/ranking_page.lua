-- Reads a page of a ranking.
-- KEYS[1] the order, KEYS[2] the facts, as ranking_put.lua keeps them.
-- ARGV[1] the most items to return, ARGV[2] the place of the items that are out, ARGV[3] how many to pass over,
-- or else ARGV[4] and ARGV[5], the place and the id after which to begin
-- Returns the fields 'st' and 'built' and how many items are ranked, then (item, facts) for each on the page.
local order, facts, limit, out, first = KEYS[1], KEYS[2], tonumber(ARGV[1]), ARGV[2], tonumber(ARGV[3])
-- If one key was evicted, the other must go too.
if redis.call('ZCARD', order) ~= tonumber(redis.call('HGET', facts, 'size') or 0) then redis.call('DEL', order, facts) end
local held = redis.call('HMGET', facts, 'st', 'built')
local ranked = redis.call('ZCOUNT', order, '-inf', '(' .. out)
if ARGV[4] then
  -- Lua does not compare strings byte by byte, so Redis finds the spot: no id lies between an id and itself with a NUL.
  local probe = ARGV[5] .. string.char(0)
  redis.call('ZADD', order, ARGV[4], probe)
  first = redis.call('ZRANK', order, probe)
  redis.call('ZREM', order, probe)
end
local reply, last = { held[1] or '', held[2] or '', tostring(ranked) }, math.min(first + limit, ranked) - 1
for _, item in ipairs(last < first and {} or redis.call('ZRANGE', order, first, last)) do
  reply[#reply + 1] = item
  reply[#reply + 1] = redis.call('HGET', facts, 'e:' .. item) or ''
end
return reply
