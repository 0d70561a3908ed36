-- Applies a queued change to its user's list.
-- ARGV[3] the item, ARGV[4] the entry seen before queuing, ARGV[5] the version, ARGV[6] the reaction or '',
-- ARGV[7] 1 if the change differs from what was seen
-- Returns {the entry, 1 if this request changed what is shown}, or nil if too much is pending.
local item, seen, version, reaction, differed = ARGV[3], decode(ARGV[4]), tonumber(ARGV[5]), ARGV[6], ARGV[7] == '1'
open()
local old, e = learn(item, seen)
if beats(version, reaction, e.toVersion, e.to) then
  local before, since = shown(e)
  e.toVersion, e.to, e.by = version, reaction, before ~= reaction and nonce or '-'
  e.toAt = reaction == '' and 0 or before == '' and version or since
elseif version == e.toVersion and reaction == e.to and e.by == '' then
  -- The change's own settle came first.
  e.by = differed and nonce or '-'
end
local kept = update(item, old, e)
close()
-- Comparing with the nonce gives the same answer if the client runs this twice.
return kept and { encode(e), e.by == nonce and 1 or 0 }
