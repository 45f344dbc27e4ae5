-- A server's heartbeat. With a survey, it also gives the servers that could take this one's rooms,
-- and the rooms that this one should take.

local certificate, open, rooms, players, mode = unpack(ARGV, FIRST, FIRST + 4)
local own, servers, handed = key('server', me), key('servers'), key('handed', me)
-- The most servers that are given, and the most rooms of each dead one.
local MAX_VACANCIES, MAX_ORPHANS = 16, 16

local earlier = fields(own, 'boot').boot or boot
redis.call('HSET', own, 'boot', boot, 'release', release, 'admin', admin, 'certificate', certificate,
  'open', open, 'rooms', rooms, 'players', players)
redis.call('ZADD', servers, mode == 'last' and 0 or now, me)
redis.call('EXPIRE', own, KEEP)
redis.call('EXPIRE', servers, KEEP)
if mode == 'first' then
  redis.call('SUNIONSTORE', handed, handed, key('rooms', me))
end

local vacancies, orphans = {}, {}
local function gather(set, owner)
  for _, name in ipairs(redis.call('SRANDMEMBER', set, owner == me and 1024 or MAX_ORPHANS)) do
    local room = room_named(name)
    if room.owner ~= owner or room.ended or not room.instance or room.boot == boot then
      redis.call('SREM', set, name)
    elseif room.release == release then
      orphans[#orphans + 1] = name
    end
  end
end

gather(handed, me)
if mode == 'beat' or mode == 'last' then
  return { earlier, vacancies, orphans }
end

-- Each server's standbys are those that follow it in order of address, so they seldom change.
local all = redis.call('ZRANGE', servers, 0, -1)
table.sort(all, function(a, b)
  if (a > me) ~= (b > me) then
    return a > me
  end
  return a < b
end)
for _, server in ipairs(all) do
  local quiet = silence(server)
  if server ~= me and quiet < LEASE and #vacancies < MAX_VACANCIES then
    local it = fields(key('server', server), 'release', 'open', 'certificate', 'rooms', 'players')
    if it.release == release and it.open == '1' and tonumber(it.rooms) > 0 then
      vacancies[#vacancies + 1] = { server, it.certificate, it.rooms, it.players }
    end
  elseif server ~= me and quiet >= ABANDONED and mode == 'judge' then
    gather(key('rooms', server), server)
    if redis.call('EXISTS', key('rooms', server)) == 0 then
      redis.call('ZREM', servers, server)
      redis.call('DEL', key('server', server), key('handed', server))
    end
  end
end
return { earlier, vacancies, orphans }
