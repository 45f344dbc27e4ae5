#nullable enable
#pragma warning disable CS0649 // The native library fills these in.
namespace Aggro
{
    public enum Shape : uint
    {
        /// <summary>Everything within the radius of a line, which may be one point.</summary>
        Capsule = 0,
        /// <summary>A slice of an upright cylinder, whose axis is the line.</summary>
        Arc = 1,
    }

    /// <summary>A live hitbox, placed in the level.</summary>
    public readonly struct Hitbox
    {
        public readonly Body Owner;
        public readonly Shape Shape;
        public readonly Vec3 From, To;
        public readonly float Radius;
        /// <summary>The middle of an arc, and how far it reaches to either side.</summary>
        public readonly float Heading, HalfWidth;
    }

    /// <summary>A shape placed in the level.</summary>
    public readonly struct Volume
    {
        public readonly Shape Shape;
        public readonly Vec3 From, To;
        public readonly float Radius;
        /// <summary>The middle of an arc, and how far it reaches to either side.</summary>
        public readonly float Heading, HalfWidth;
    }

    /// <summary>
    /// A hitbox that is still to come, placed where it will land if its body keeps its course. One that
    /// moves while it is live gives a telegraph for each place.
    /// </summary>
    public readonly struct Telegraph
    {
        public readonly Body Owner;
        public readonly Volume Volume;
        /// <summary>Which of the motion's hitboxes this is, counting from 0.</summary>
        public readonly uint Hitbox;
        public readonly uint Hit;
        /// <summary>The motion's frames until the hitbox is live here.</summary>
        public readonly float FramesUntil;
        /// <summary>The frames for which it stays here.</summary>
        public readonly uint FramesLive;
        readonly uint parryable, guardable, tracking;

        public bool Parryable => parryable != 0;
        public bool Guardable => guardable != 0;
        /// <summary>Whether the body may still turn after its target first, which would move the telegraph.</summary>
        public bool Tracking => tracking != 0;
    }

    /// <summary>One part of an enemy, where its motion holds it.</summary>
    public readonly struct Hurtbox
    {
        public readonly Body Owner;
        /// <summary>The part's id in <see cref="Names.Parts"/>.</summary>
        public readonly uint Part;
        readonly uint broken, severed;
        public readonly Volume Volume;

        public bool Broken => broken != 0;
        /// <summary>Whether the part is gone. It is then broken too, and its volume is zero.</summary>
        public bool Severed => severed != 0;
    }
}
