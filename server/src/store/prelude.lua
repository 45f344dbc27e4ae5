-- Every script begins with this. Its keys, each after the prefix and a colon:
--
--   servers              Each server's address, scored by the time of its last heartbeat.
--   server:ADDRESS       Its boot, release, admin address, certificate and vacancies.
--   rooms:ADDRESS        The names of its rooms.
--   handed:ADDRESS       Those of them that it has yet to resume and save.
--   room:NAME            The room's owner, instance, epoch, last event, pack and sealed save.
--   log:NAME             Its latest events, for whoever resumes it.
--   fence:NAME:INSTANCE  Its highest epoch, which outlives the room once that has changed hands.
--   pack:HASH            A compiled pack.
--   events               The stream for the game's backend.
--
-- A full store refuses only a script whose first write needs memory, so each begins with such a one.

local prefix, me, admin, boot, release, stream_length = unpack(ARGV, 1, 6)
local FIRST = 7

-- In milliseconds of silence: when a server may be dead, when its rooms go to whoever is asked for
-- them, and when they are adopted unasked.
local DOUBT, LEASE, ABANDONED = 600, 2000, 10000
-- In seconds: how long a key stays that nothing renews, and how long a fence does.
local KEEP, KEEP_FENCE = 3600, 7 * 86400

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function key(...)
  return table.concat({ prefix, ... }, ':')
end

local function fields(of, ...)
  local names, found = { ... }, {}
  for index, value in ipairs(redis.call('HMGET', of, ...)) do
    found[names[index]] = value
  end
  return found
end

local function room_named(name)
  return fields(key('room', name), 'owner', 'boot', 'instance', 'epoch', 'last', 'ended', 'release', 'pack')
end

local function silence(server)
  return now - tonumber(redis.call('ZSCORE', key('servers'), server) or 0)
end

-- A server's address, admin address and certificate.
local function describe(server)
  local found = fields(key('server', server), 'admin', 'certificate')
  return server, found.admin or '', found.certificate or ''
end

local function publish(name, instance, ...)
  redis.call('XADD', key('events'), 'MAXLEN', '~', stream_length, '*', 'room', name, 'instance', instance, ...)
end

local function enrol(set, name)
  redis.call('SADD', set, name)
  redis.call('EXPIRE', set, KEEP)
end

-- Gives a room to a server, and fences off every earlier owner. Gives the new epoch.
local function transfer(name, instance, epoch, from, to)
  redis.call('HSET', key('room', name), 'owner', to, 'boot', '', 'epoch', epoch + 1)
  redis.call('SET', key('fence', name, instance), epoch + 1, 'EX', KEEP_FENCE)
  redis.call('SREM', key('rooms', from), name)
  enrol(key('rooms', to), name)
  enrol(key('handed', to), name)
  return epoch + 1
end
