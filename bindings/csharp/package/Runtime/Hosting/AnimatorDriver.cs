#nullable enable
using System;

namespace Aggro.Hosting
{
    /// <summary>An engine's animator, as an <see cref="AnimatorDriver"/> uses it.</summary>
    public interface IAnimator
    {
        /// <summary>Begins the motion's clip, part of the way through. False if it has none.</summary>
        bool PlayMotion(string motion, float progress);
        /// <summary>Sets the time of the motion's clip, from 0 to 1.</summary>
        void Seek(float progress);
        /// <summary>Goes back to standing and walking, or to flying.</summary>
        void PlayLocomotion(bool isFlying);
        /// <summary>Gives the velocity along the body's own axes, in metres a second: x is right and z ahead.</summary>
        void SetVelocity(Vec3 velocity);
        /// <summary>Gives how far to its right the body aims, from -π to π, and how far above level.</summary>
        void SetAim(float yaw, float pitch);
    }

    /// <summary>
    /// Holds one animator to one figure. A motion's time is set each frame rather than left to play, so
    /// that a blade stays with its hitbox when an enemy appears or changes master in mid-swing.
    /// </summary>
    public sealed class AnimatorDriver
    {
        readonly IAnimator animator;
        (MotionId Motion, uint Start) play;
        bool hasClip, wasFlying;

        public AnimatorDriver(IAnimator animator) => this.animator = animator;

        public void Draw(Client client, in Figure figure)
        {
            var hadClip = hasClip;
            if (figure.Motion != play.Motion || figure.MotionStart != play.Start)
            {
                play = (figure.Motion, figure.MotionStart);
                hasClip = client.Name(figure.Motion) is { } name && animator.PlayMotion(name, figure.MotionProgress);
            }
            if (hasClip) animator.Seek(figure.MotionProgress);
            else if (hadClip || figure.Flying != wasFlying) animator.PlayLocomotion(figure.Flying);
            wasFlying = figure.Flying;

            var (sin, cos, velocity) = (MathF.Sin(figure.Facing), MathF.Cos(figure.Facing), figure.Velocity);
            animator.SetVelocity(new Vec3(velocity.X * cos - velocity.Z * sin, velocity.Y, velocity.X * sin + velocity.Z * cos));
            animator.SetAim(MathF.IEEERemainder(figure.Aim - figure.Facing, 2 * MathF.PI), figure.Pitch);
        }
    }
}
