-- Puts items in a ranking, each unless a later revision of it is there.
-- KEYS[1] the order: a sorted set of items, best first
-- KEYS[2] the facts: a hash with each item's under 'e:<item>', its revision first; the order's size under 'size';
-- the best place that has been dropped under 'cut'; and 'built' for as long as the ranking needs no rebuild
-- ARGV[1] their life in ms, ARGV[2] 1 to pass over a ranking that does not exist, ARGV[3] how many items to keep,
-- ARGV[4] how many are shown, ARGV[5] the most that are all shown, ARGV[6] the place of the items that are out,
-- ARGV[7] the place of an item that the ranking lacks, or '', then for each item: its id, the greatest revision that it replaces, its place in the order, and its facts
-- Returns 1, or 0 if it passed over the ranking.
local order, facts = KEYS[1], KEYS[2]
local life, optional, kept, shown, whole, out = ARGV[1], ARGV[2] == '1', tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5]), ARGV[6]
local held = redis.call('HMGET', facts, 'size', 'cut', 'st')
if optional and not held[3] then return 0 end
local cut = held[2]
-- If one key was evicted, the other must go too.
if redis.call('ZCARD', order) ~= tonumber(held[1] or 0) then
  redis.call('DEL', order, facts)
  cut = false
end
if ARGV[7] ~= '' and (not cut or tonumber(ARGV[7]) < tonumber(cut)) then
  cut = ARGV[7]
  redis.call('HSET', facts, 'cut', cut)
end
for i = 8, #ARGV, 4 do
  local item, replaces, place, new = ARGV[i], tonumber(ARGV[i + 1]), ARGV[i + 2], ARGV[i + 3]
  local known = redis.call('HGET', facts, 'e:' .. item)
  if not known or tonumber(string.match(known, '^%d+')) <= replaces then
    redis.call('ZADD', order, place, item)
    redis.call('HSET', facts, 'e:' .. item, new)
  end
end
local dropped = redis.call('ZRANGE', order, kept, -1, 'WITHSCORES')
if dropped[2] and redis.call('ZCOUNT', order, '-inf', '(' .. (cut or out)) > kept then
  cut = dropped[2]
  redis.call('HSET', facts, 'cut', cut)
end
for i = 1, #dropped, 2 do
  redis.call('ZREM', order, dropped[i])
  redis.call('HDEL', facts, 'e:' .. dropped[i])
end
-- Once so many have fallen below the cut or left, a dropped item may belong among those shown.
if cut and (redis.call('ZCOUNT', order, '-inf', cut) < shown or redis.call('ZCOUNT', order, '-inf', '(' .. out) <= whole) then
  redis.call('HDEL', facts, 'built', 'cut')
end
redis.call('HSET', facts, 'size', redis.call('ZCARD', order))
redis.call('PEXPIRE', order, life)
redis.call('PEXPIRE', facts, life)
return 1
