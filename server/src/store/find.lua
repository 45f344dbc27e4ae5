-- Says where a room is. If it has been handed to this server, or its own is dead, takes it.

local name, reserves, may_adopt = unpack(ARGV, FIRST, FIRST + 2)
local room, was = key('room', name), room_named(name)

local function free()
  if reserves == '1' then
    redis.call('HSET', room, 'owner', me, 'boot', boot)
    redis.call('HDEL', room, 'instance', 'ended')
    redis.call('EXPIRE', room, 30)
  end
  return { 'free' }
end

if not was.owner or was.ended then
  return free()
end
if was.owner == me and was.boot == boot and was.instance then
  -- The room has ended here, and the save that says so is on its way.
  return { 'free' }
end
if was.owner ~= me then
  local quiet = silence(was.owner)
  if quiet < LEASE or may_adopt ~= '1' then
    return { quiet < DOUBT and 'at' or 'doubtful', was.pack or '', describe(was.owner) }
  end
end
if not was.instance then
  return free()
end
if was.release ~= release then
  -- A server of that release has a minute to adopt it, and then its name is free.
  if redis.call('TTL', room) > 60 then
    redis.call('EXPIRE', room, 60)
  end
  return { 'other release' }
end

local cause = was.owner ~= me and 'adoption' or was.boot == '' and 'move' or 'restart'
local epoch = transfer(name, was.instance, tonumber(was.epoch), was.owner, me)
publish(name, was.instance, 'notice', 'moved', 'server', me, 'admin', admin)
local reply = { 'taken', cause, was.instance, tostring(epoch), was.last, redis.call('HGET', room, 'sealed') or '' }
for _, event in ipairs(redis.call('LRANGE', key('log', name), 0, -1)) do
  reply[#reply + 1] = event
end
return reply
