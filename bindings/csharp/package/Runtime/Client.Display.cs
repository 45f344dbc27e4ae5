#nullable enable
using System;
using static Aggro.Native;

namespace Aggro
{
    // What a game draws, copied into buffers that the client keeps.
    public sealed unsafe partial class Client
    {
        delegate Status Reader(Handle client, Body* body, void* list, nuint size, nuint capacity, nuint* count);

        static readonly Reader players = (client, _, list, size, capacity, count) => aggro_read_players(client, list, size, capacity, count);
        static readonly Reader enemies = (client, _, list, size, capacity, count) => aggro_read_enemies(client, list, size, capacity, count);
        static readonly Reader shots = (client, _, list, size, capacity, count) => aggro_read_shots(client, list, size, capacity, count);
        static readonly Reader hitboxes = (client, _, list, size, capacity, count) => aggro_read_hitboxes(client, list, size, capacity, count);
        static readonly Reader zones = (client, _, list, size, capacity, count) => aggro_read_zones(client, list, size, capacity, count);
        static readonly Reader closedGates = (client, _, list, _size, capacity, count) => aggro_read_closed_gates(client, (uint*)list, capacity, count);
        static readonly Reader platforms = (client, _, list, size, capacity, count) => aggro_read_platforms(client, 0, list, size, capacity, count);
        static readonly Reader latestPlatforms = (client, _, list, size, capacity, count) => aggro_read_platforms(client, 1, list, size, capacity, count);
        static readonly Reader telegraphs = aggro_read_telegraphs, parts = aggro_read_parts;

        Figure[] playerBuffer = new Figure[16], enemyBuffer = new Figure[256];
        Shot[] shotBuffer = new Shot[256];
        Hitbox[] hitboxBuffer = new Hitbox[256];
        Zone[] zoneBuffer = new Zone[256];
        Telegraph[] telegraphBuffer = new Telegraph[256];
        Hurtbox[] partBuffer = new Hurtbox[256];
        uint[] gateBuffer = new uint[32];
        Platform[] platformBuffer = new Platform[32];

        public Frame Frame
        {
            get
            {
                Frame frame;
                Check(aggro_read_frame(handle, &frame, (nuint)sizeof(Frame)));
                return frame;
            }
        }

        /// <summary>This client's player, once play has started.</summary>
        public bool ReadMe(out Figure me)
        {
            me = default;
            fixed (Figure* to = &me) return Check(aggro_read_me(handle, to, (nuint)sizeof(Figure)));
        }

        /// <summary>The other players, in order of id.</summary>
        public ReadOnlySpan<Figure> ReadPlayers() => Read(players, ref playerBuffer);

        /// <summary>The enemies, in order of id.</summary>
        public ReadOnlySpan<Figure> ReadEnemies() => Read(enemies, ref enemyBuffer);

        public ReadOnlySpan<Shot> ReadShots() => Read(shots, ref shotBuffer);

        /// <summary>The live hitboxes of every figure that is shown, this player's included.</summary>
        public ReadOnlySpan<Hitbox> ReadHitboxes() => Read(hitboxes, ref hitboxBuffer);

        public ReadOnlySpan<Zone> ReadZones() => Read(zones, ref zoneBuffer);

        /// <summary>The id of each closed gate, in order. <see cref="Names.Gates"/> has their names.</summary>
        public ReadOnlySpan<uint> ReadClosedGates() => Read(closedGates, ref gateBuffer);

        /// <summary>The hitboxes that are still to come in a body's motion, soonest first.</summary>
        public ReadOnlySpan<Telegraph> ReadTelegraphs(Body body) => Read(telegraphs, ref telegraphBuffer, &body);

        /// <summary>The telegraphs of every figure that is shown, which is slower in a crowd.</summary>
        public ReadOnlySpan<Telegraph> ReadTelegraphs() => Read(telegraphs, ref telegraphBuffer);

        /// <summary>The parts of an enemy in order of name, where its motion holds them. Most bodies have none.</summary>
        public ReadOnlySpan<Hurtbox> ReadParts(Body body) => Read(parts, ref partBuffer, &body);

        /// <summary>The parts of every enemy that is shown.</summary>
        public ReadOnlySpan<Hurtbox> ReadParts() => Read(parts, ref partBuffer);

        /// <summary>Every platform of the level, in order of id, smooth for drawing.</summary>
        public ReadOnlySpan<Platform> ReadPlatforms() => Read(platforms, ref platformBuffer);

        /// <summary>The same list as the last tick left it, which a game's physics needs between two ticks of a frame.</summary>
        public ReadOnlySpan<Platform> ReadLatestPlatforms() => Read(latestPlatforms, ref platformBuffer);

        public Stats Stats
        {
            get
            {
                Stats stats;
                Check(aggro_read_stats(handle, &stats, (nuint)sizeof(Stats)));
                return stats;
            }
        }

        /// <summary>Shows a spectator the enemies around a body. Once it is gone, the focus stays where it was.</summary>
        public void Watch(Body body) => Check(aggro_watch(handle, &body, null));

        /// <summary>Shows a spectator the enemies around a place, such as that of a free camera.</summary>
        public void Watch(Vec3 point) => Check(aggro_watch(handle, null, &point));

        /// <summary>Shows a spectator the enemies around the first player who is alive, as at the start.</summary>
        public void WatchParty() => Check(aggro_watch(handle, null, null));

        ReadOnlySpan<T> Read<T>(Reader read, ref T[] buffer, Body* body = null) where T : unmanaged
        {
            nuint count;
            fixed (T* to = buffer) Check(read(handle, body, to, (nuint)sizeof(T), (nuint)buffer.Length, &count));
            if ((int)count <= buffer.Length) return new ReadOnlySpan<T>(buffer, 0, (int)count);
            buffer = new T[2 * (int)count];
            return Read(read, ref buffer, body);
        }
    }
}
