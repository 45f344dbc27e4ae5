#nullable enable
namespace Aggro
{
    /// <summary>Where the game's own character controller has put the player.</summary>
    public unsafe struct TickInput
    {
        /// <summary>The position of the feet.</summary>
        public Vec3 Position;
        public float Facing;
        /// <summary>A move that begins at this tick. One that cannot begin is dropped.</summary>
        public MotionId Action;
        // C# does not ask for a fixed buffer to be assigned, so a program that sets just the three fields
        // above, with no `new`, still compiles.
        fixed uint hasAim[1];
        fixed float aim[1], pitch[1];
        fixed uint holding[1];

        /// <summary>The heading of the player's shots, if that is not their facing.</summary>
        public float? Aim
        {
            readonly get => hasAim[0] != 0 ? aim[0] : (float?)null;
            set => (hasAim[0], aim[0]) = (value.HasValue ? 1u : 0u, value.GetValueOrDefault());
        }

        /// <summary>How far above level the player's shots go, in radians. Negative is down.</summary>
        public float Pitch { readonly get => pitch[0]; set => pitch[0] = value; }

        /// <summary>Whether the button of the latest move is still down, which keeps a charge going.</summary>
        public bool Holding { readonly get => holding[0] != 0; set => holding[0] = value ? 1u : 0u; }
    }

    /// <summary>A gamepad, for the reference character controller.</summary>
    public struct Controls
    {
        /// <summary>The stick's direction along x and z. A length of one is top speed.</summary>
        public float TravelX, TravelZ;
        uint hasFace;
        float face;
        /// <summary>A move to begin, if the player is free and can pay for it.</summary>
        public MotionId Action;
        uint hasAim;
        float aim;
        /// <summary>How far above level the player's shots go, in radians. Negative is down.</summary>
        public float Pitch;
        uint holding;

        /// <summary>The heading of the player's shots, if that is not their facing.</summary>
        public float? Aim
        {
            readonly get => hasAim != 0 ? aim : (float?)null;
            set => (hasAim, aim) = (value.HasValue ? 1u : 0u, value.GetValueOrDefault());
        }

        /// <summary>Whether the button of the latest move is still down, which keeps a charge going.</summary>
        public bool Holding { readonly get => holding != 0; set => holding = value ? 1u : 0u; }

        /// <summary>The facing to turn to. Without one, the player turns the way that they travel.</summary>
        public float? Face
        {
            readonly get => hasFace != 0 ? face : (float?)null;
            set => (hasFace, face) = (value.HasValue ? 1u : 0u, value.GetValueOrDefault());
        }
    }
}
