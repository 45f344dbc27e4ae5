#nullable enable
#pragma warning disable CS0649 // The native library fills these in.
namespace Aggro
{
    /// <summary>Metres, with y up. A facing of zero looks along +z, and a quarter turn along +x.</summary>
    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public override readonly string ToString() => $"({X}, {Y}, {Z})";

#if UNITY_2021_2_OR_NEWER
        public static implicit operator UnityEngine.Vector3(Vec3 v) => new(v.X, v.Y, v.Z);
        public static implicit operator Vec3(UnityEngine.Vector3 v) => new(v.x, v.y, v.z);
#endif
    }

    public enum State : uint
    {
        Connecting = 0,
        /// <summary>The player is in a room, and stays so through a stall, while the frame is not live.</summary>
        Playing = 1,
        /// <summary>The connection was lost, and the client is making another by itself.</summary>
        Reconnecting = 2,
        /// <summary><see cref="Client.Ending"/> says why.</summary>
        Ended = 3,
    }

    /// <summary>What play is waiting for, while the frame is not live.</summary>
    public enum Waiting : uint
    {
        /// <summary>The frame is live, or play has ended.</summary>
        Nothing = 0,
        /// <summary>Play is about to start, or to start again after a reset.</summary>
        Start = 1,
        /// <summary>Nothing is getting through to the server or back, or the server has paused.</summary>
        Server = 2,
        /// <summary>The round trip is over 1.2 s. Play starts by itself if it shortens.</summary>
        RoundTrip = 3,
        /// <summary>The game fell too far behind the room's clock, and is about to be reset.</summary>
        Game = 4,
    }

    public readonly struct Meter
    {
        /// <summary>The meter's id in <see cref="Names.Meters"/>.</summary>
        public readonly uint Id;
        public readonly int Points;

        internal Meter(uint id, int points) => (Id, Points) = (id, points);
    }

    /// <summary>The state of the client, and what belongs to no figure.</summary>
    public unsafe struct Frame
    {
        public const int MaxMeters = 6;

        public readonly State State;
        readonly uint live;
        /// <summary>Ticks that the game should still submit in this frame.</summary>
        public readonly uint Due;
        /// <summary>The player's tick, at which the enemies that they master are shown too.</summary>
        public readonly uint Tick;
        /// <summary>The earlier tick at which everything else is shown.</summary>
        public readonly uint View;
        /// <summary>Which of the first 32 gates are closed. The lowest bit is gate 1. <c>ReadClosedGates</c> has them all.</summary>
        public readonly uint Gates;
        /// <summary>The share of the pack that has arrived, or -1 when none is being fetched.</summary>
        public readonly float Download;
        /// <summary>The latest round trip to the server, in seconds.</summary>
        public readonly float RoundTrip;
        fixed int meters[2 * MaxMeters];
        /// <summary>Why the frame is not live.</summary>
        public readonly Waiting Waiting;
        fixed int meterMax[MaxMeters];
        /// <summary>This client's player. It is nobody until the first join, and for a spectator.</summary>
        public readonly Body Player;
        readonly uint spectator;
        /// <summary>Messages that the room has yet to acknowledge. To be sure of a last one, wait for zero.</summary>
        public readonly uint PendingMessages;

        /// <summary>Whether this client only watches. No tick is ever due for it.</summary>
        public readonly bool Spectator => spectator != 0;

        /// <summary>False until play starts, and during a stall. Nothing harms the player then.</summary>
        public readonly bool Live => live != 0;

        /// <summary>One of the meters of the player's class. Past the last, its id is zero.</summary>
        public readonly Meter GetMeter(int index) =>
            (uint)index < MaxMeters ? new Meter((uint)meters[2 * index], meters[2 * index + 1]) : default;

        /// <summary>The points in that meter when it is full.</summary>
        public readonly int GetMeterMax(int index) => (uint)index < MaxMeters ? meterMax[index] : 0;
    }

    /// <summary>Where a figure's pose comes from.</summary>
    public enum Source : uint
    {
        /// <summary>This player's timeline, with no delay.</summary>
        Own = 0,
        /// <summary>Snapshots, at the view.</summary>
        Remote = 1,
        /// <summary>The enemy has left this timeline, and coasts harmlessly until the view catches up.</summary>
        Ghost = 2,
    }

    public unsafe struct Figure
    {
        public const int MaxShown = 4;

        public readonly Body Body;
        /// <summary>An enemy's kind, or a player's class.</summary>
        public readonly uint Kind;
        public readonly Source Source;
        /// <summary>The position of the feet.</summary>
        public readonly Vec3 Position;
        /// <summary>The way that the body faces, in radians.</summary>
        public readonly float Facing;
        /// <summary>Where a head or turret points: the facing, unless the body aims apart from that.</summary>
        public readonly float Aim;
        /// <summary>The motion that is playing, or none while the body only stands or walks.</summary>
        public readonly MotionId Motion;
        /// <summary>The tick at which the motion began, which tells one play of it from the next.</summary>
        public readonly uint MotionStart;
        public readonly float MotionFrame;
        public readonly uint MotionFrames;
        /// <summary>The frames that the motion plays in a tick.</summary>
        public readonly float MotionRate;
        public readonly int Health, MaxHealth;
        public readonly Body Target;
        /// <summary>Who runs the body. Nobody is the server, or for a player, that they are absent.</summary>
        public readonly Body Master;
        fixed int shown[MaxShown];
        readonly uint placed;
        /// <summary>Only for this client's player: knockback to add to the next tick's movement.</summary>
        public readonly Vec3 Push;
        /// <summary>Metres a second along the level's axes, smoothed for a locomotion blend.</summary>
        public readonly Vec3 Velocity;
        /// <summary>How far above level the body aims, in radians.</summary>
        public readonly float Pitch;
        /// <summary>The damage that a shield has left to absorb.</summary>
        public readonly int Shield;
        /// <summary>The upright cylinder that the body stands in.</summary>
        public readonly float Radius, Height;
        readonly uint solid;
        /// <summary>The broken parts. The lowest bit is the first of <see cref="Client.ReadParts(Body)"/>.</summary>
        public readonly uint Broken;
        /// <summary>The scale of a leap that is stretched to reach its target: 1 in any other motion.</summary>
        public readonly float MotionStretch;
        /// <summary>The tick of the body's life that is shown.</summary>
        public readonly uint Tick;
        readonly uint flying;
        /// <summary>The platform that a player rides, by its id in <see cref="Names.Platforms"/>. The velocity leaves its movement out.</summary>
        public readonly uint Platform;
        /// <summary>Only for this client's player: that platform's step, to add to the next tick's movement.</summary>
        public readonly Vec3 Carry;
        readonly uint hostile;

        /// <summary>
        /// Whether the body is an enemy of another faction than this player's, and so no companion. For a
        /// spectator, whether it is of a faction that no class has. A player is never hostile.
        /// </summary>
        public readonly bool Hostile => hostile != 0;

        /// <summary>Whether an enemy is on the wing. It is not while it leaps or falls.</summary>
        public readonly bool Flying => flying != 0;

        /// <summary>Whether players cannot walk through the body's cylinder.</summary>
        public readonly bool Solid => solid != 0;

        /// <summary>Only for this client's player: the game must move its character to its position.</summary>
        public readonly bool Placed => placed != 0;

        /// <summary>How far the motion has got, from 0 to 1: an animator's normalised time.</summary>
        public readonly float MotionProgress => MotionFrames == 0 ? 0 : MotionFrame / MotionFrames;

        /// <summary>One of the variables that an enemy's brain shows.</summary>
        public readonly double GetShown(int index) => (uint)index < MaxShown ? shown[index] / 1000.0 : 0;
    }

    /// <summary>A projectile.</summary>
    public readonly struct Shot
    {
        public readonly Attack Attack;
        /// <summary>The projectile's id in <see cref="Names.Projectiles"/>.</summary>
        public readonly uint Projectile;
        public readonly Vec3 Position;
        /// <summary>Where the projectile was at the tick before. It is dangerous all the way from there.</summary>
        public readonly Vec3 From;
        readonly uint hostile;

        /// <summary>Whether the projectile can hurt this player.</summary>
        public bool Hostile => hostile != 0;
    }

    /// <summary>An area that lingers on the floor, such as fire, a trap or a healing circle.</summary>
    public readonly struct Zone
    {
        /// <summary>Tells one zone from another, and stays the same while it lasts.</summary>
        public readonly Attack Attack;
        /// <summary>The zone's id in <see cref="Names.Zones"/>.</summary>
        public readonly uint Kind;
        public readonly Vec3 Centre;
        public readonly float Radius;
        readonly uint hostile;
        /// <summary>Ticks until the zone can first hit this player, and until it ends.</summary>
        public readonly uint ArmedIn, EndsIn;

        /// <summary>Whether the zone can hurt this player.</summary>
        public bool Hostile => hostile != 0;
    }

    /// <summary>A level rectangle that moves, and that players can ride.</summary>
    public readonly struct Platform
    {
        /// <summary>The middle of the platform's top.</summary>
        public readonly Vec3 Position;
        /// <summary>The platform's size along x and along z.</summary>
        public readonly float Width, Length;
        /// <summary>How far the platform moves in the next tick.</summary>
        public readonly Vec3 Step;
    }

    /// <summary>Counts for a network overlay.</summary>
    public readonly struct Stats
    {
        /// <summary>Enemies that this player has become the master of.</summary>
        public readonly ulong Handoffs;
        /// <summary>Timelines closed for any reason, and those closed for differing from the server's copy.</summary>
        public readonly ulong Resets, Desyncs;
        /// <summary>Enemy poses delivered.</summary>
        public readonly ulong EnemyUpdates;
        /// <summary>The bytes of all poses, other players' included.</summary>
        public readonly ulong SnapshotBytes;
        /// <summary>The bytes of datagram payload received and sent.</summary>
        public readonly ulong BytesIn, BytesOut;
    }
}
