#nullable enable
namespace Aggro
{
    /// <summary>Where the game's own character controller has put the player.</summary>
    public struct TickInput
    {
        /// <summary>The position of the feet.</summary>
        public Vec3 Position;
        public float Facing;
        /// <summary>A move that begins at this tick. One that cannot begin is dropped.</summary>
        public MotionId Action;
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

        /// <summary>The facing to turn to. Without one, the player turns the way that they travel.</summary>
        public float? Face
        {
            readonly get => hasFace != 0 ? face : (float?)null;
            set => (hasFace, face) = (value.HasValue ? 1u : 0u, value.GetValueOrDefault());
        }
    }
}
