#nullable enable
#pragma warning disable CS0649 // The native library fills these in.
using System;

namespace Aggro
{
    public enum MotionId : uint { None }

    public enum Role : uint { Nobody = 0, Player = 1, Enemy = 2 }

    /// <summary>The lists of names in a pack. Ids count from 1, and zero is none.</summary>
    public enum Names : uint
    {
        Kinds = 1,
        Classes = 2,
        Motions = 3,
        Projectiles = 4,
        Meters = 5,
        Gates = 6,
        Level = 7,
        Parts = 8,
        Zones = 9,
        Platforms = 10,
        /// <summary>For each motion, the clip of its model, or an empty name if it has no model.</summary>
        Clips = 11,
    }

    /// <summary>A player or an enemy. Within a role, a room never reuses an id.</summary>
    public readonly struct Body : IEquatable<Body>
    {
        public readonly Role Role;
        public readonly uint Id;

        public Body(Role role, uint id) => (Role, Id) = (role, id);

        public bool Equals(Body other) => Role == other.Role && Id == other.Id;
        public override bool Equals(object? other) => other is Body body && Equals(body);
        public override int GetHashCode() => unchecked((int)(Id * 4 + (uint)Role));
        public override string ToString() => $"{Role} {Id}";
        public static bool operator ==(Body a, Body b) => a.Equals(b);
        public static bool operator !=(Body a, Body b) => !a.Equals(b);
    }

    /// <summary>One hit group of one motion, one shot, or one hit of a zone. It touches a body at most once.</summary>
    public readonly struct Attack : IEquatable<Attack>
    {
        public readonly Body By;
        /// <summary>The tick at which the motion began, the shot was launched, or the zone hit.</summary>
        public readonly uint Start;
        readonly uint isShot;
        /// <summary>Which of the motion's hit groups or shots.</summary>
        public readonly uint Part;

        public bool IsShot => isShot != 0;

        public bool Equals(Attack other) =>
            By == other.By && Start == other.Start && isShot == other.isShot && Part == other.Part;
        public override bool Equals(object? other) => other is Attack attack && Equals(attack);
        public override int GetHashCode() => HashCode.Combine(By.GetHashCode(), Start, isShot, Part);
        public static bool operator ==(Attack a, Attack b) => a.Equals(b);
        public static bool operator !=(Attack a, Attack b) => !a.Equals(b);
    }
}
