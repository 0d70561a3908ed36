-- Places a token on a memo that is about to be computed. A memo is "v<until>:<value>",
-- "t<token>" while it is computed, or "c<time>" just after what it describes changed.
-- KEYS[1] the memo
-- ARGV[1] now in ms, ARGV[2] a nonce
-- Returns the token; it starts with "t1" if the change was recent.
local now, nonce = tonumber(ARGV[1]), ARGV[2]
local held = redis.call('GET', KEYS[1]) or ''
if string.sub(held, 1, 1) == 't' then return held end
local changedAt = tonumber(string.match(held, '^c(%d+)$') or 0)
local token = (now < changedAt + INDEX_LAG_MS and 't1' or 't0') .. nonce
redis.call('SET', KEYS[1], token, 'PX', INDEX_LAG_MS)
return token
