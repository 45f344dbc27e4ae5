-- Keeps one save of a room and publishes its new events, unless the room has changed hands.
-- An empty `sealed` is the room's end. Pairs of an event's id and its JSON follow the arguments.

local name, instance, epoch, pack, sealed, heir, follows, last, kept = unpack(ARGV, FIRST, FIRST + 8)
local room, log, was = key('room', name), key('log', name), room_named(name)
local is_same, is_end = was.instance == instance, sealed == ''
local is_held = was.owner and not was.ended
epoch = tonumber(epoch)

local fence = tonumber(redis.call('GET', key('fence', name, instance)) or 0)
if fence > epoch or (is_same and tonumber(was.epoch) > epoch) then
  if is_same and is_held then
    return { 'fenced', describe(was.owner) }
  end
  return { 'fenced' }
end

local known = is_same and tonumber(was.last) or 0
local function publish_events(is_logged)
  for index = FIRST + 9, #ARGV, 2 do
    if tonumber(ARGV[index]) > known then
      publish(name, instance, 'id', ARGV[index], 'event', ARGV[index + 1])
      if is_logged then
        redis.call('RPUSH', log, ARGV[index + 1])
      end
    end
  end
end

-- While the store was away, two servers may have opened rooms of one name. The later one here plays
-- on with no save, so that nothing can undo its events.
local is_rival = not is_same and is_held and (was.owner ~= me or (was.instance and was.boot ~= boot))
if is_rival or (is_end and not is_same) then
  publish_events(false)
  if is_end then
    publish(name, instance, 'notice', 'ended')
    return { 'kept' }
  end
  return { 'unlisted' }
end

if is_end then
  redis.call('HSET', room, 'ended', 1, 'last', last, 'sealed', '')
  publish_events(false)
  if not was.ended then
    publish(name, instance, 'notice', 'ended')
  end
  redis.call('EXPIRE', room, 60)
  redis.call('DEL', log)
  redis.call('SREM', key('rooms', me), name)
  return { 'kept' }
end

-- A store that has lost data is sent all that the room still has.
if follows ~= '' and tonumber(follows) > known then
  return { 'behind', tostring(known) }
end
if redis.call('EXISTS', key('pack', pack)) == 0 then
  return { 'no pack' }
end

redis.call('HSET', room, 'owner', me, 'boot', boot, 'instance', instance, 'epoch', epoch, 'last', last,
  'release', release, 'pack', pack, 'sealed', sealed)
if not is_same then
  redis.call('HDEL', room, 'ended')
  redis.call('DEL', log)
  publish(name, instance, 'notice', 'opened', 'server', me, 'admin', admin)
end
publish_events(true)
redis.call('LTRIM', log, -tonumber(kept), -1)
enrol(key('rooms', me), name)
for _, lasting in ipairs({ room, log, key('pack', pack) }) do
  redis.call('EXPIRE', lasting, KEEP)
end

if heir ~= '' and silence(heir) < DOUBT and fields(key('server', heir), 'open').open == '1' then
  transfer(name, instance, epoch, me, heir)
  return { 'moved', describe(heir) }
end
return { 'kept' }
