using System.Collections.Generic;
using Aggro.Hosting;
using UnityEngine;

namespace Aggro.Unity
{
    /// <summary>
    /// Drives an Animator from this object's figure. Its controller needs a state for locomotion, a state
    /// named for each motion, and no transitions. A float parameter that it lacks is not set.
    /// </summary>
    [AddComponentMenu("Aggro/Aggro Animator"), RequireComponent(typeof(AggroFigure))]
    public sealed class AggroAnimator : MonoBehaviour, IAnimator
    {
        [Tooltip("If empty, the first one on this object or its children.")]
        public Animator animator;
        public int layer;
        [Tooltip("The states that play between motions: on the ground, and for an enemy that is flying.")]
        public string locomotionState = "locomotion", flightState = "flight";
        [Tooltip("Seconds to blend into a motion, and back to locomotion.")]
        public float fadeIn = 0.05f, fadeOut = 0.15f;

        [Header("Float parameters")]
        [Tooltip("Make this each motion state's Motion Time. Without it, motions cut in with no blend.")]
        public string progress = "progress";
        [Tooltip("Metres a second: over the ground, and along the body's own axes.")]
        public string speed = "speed", right = "right", up = "up", forward = "forward";
        [Tooltip("Degrees to the right of the facing, and above level.")]
        public string aim = "aim", pitch = "pitch";

        readonly HashSet<string> floats = new(), missing = new();
        AnimatorDriver driver;
        int state;

        void OnEnable() => GetComponent<AggroFigure>().Shown += Draw;

        void OnDisable()
        {
            GetComponent<AggroFigure>().Shown -= Draw;
            driver = null;
        }

        void Draw(Client client, Figure figure)
        {
            if (animator == null) animator = GetComponentInChildren<Animator>();
            // An Animator has no states or parameters to ask about until it has been initialised.
            if (animator == null || !animator.isInitialized)
            {
                driver = null;
                return;
            }
            if (driver == null)
            {
                // The figure's position already has the root motion.
                animator.applyRootMotion = false;
                floats.Clear();
                foreach (var parameter in animator.parameters)
                {
                    if (parameter.type == AnimatorControllerParameterType.Float) floats.Add(parameter.name);
                }
                driver = new AnimatorDriver(this);
            }
            driver.Draw(client, figure);
        }

        bool IAnimator.PlayMotion(string motion, float at)
        {
            if (!Choose(motion)) return false;
            if (floats.Contains(progress)) animator.CrossFadeInFixedTime(state, fadeIn, layer);
            return true;
        }

        void IAnimator.Seek(float at)
        {
            if (floats.Contains(progress)) animator.SetFloat(progress, at);
            else animator.Play(state, layer, at);
        }

        void IAnimator.PlayLocomotion(bool isFlying)
        {
            if ((isFlying && Choose(flightState)) || Choose(locomotionState)) animator.CrossFadeInFixedTime(state, fadeOut, layer);
        }

        void IAnimator.SetVelocity(Vec3 velocity)
        {
            Set(speed, Mathf.Sqrt(velocity.X * velocity.X + velocity.Z * velocity.Z));
            Set(right, velocity.X);
            Set(up, velocity.Y);
            Set(forward, velocity.Z);
        }

        void IAnimator.SetAim(float toRight, float above)
        {
            Set(aim, toRight * Mathf.Rad2Deg);
            Set(pitch, above * Mathf.Rad2Deg);
        }

        bool Choose(string stateName)
        {
            state = Animator.StringToHash(stateName);
            if (animator.HasState(layer, state)) return true;
            if (missing.Add(stateName)) Debug.LogWarning($"Aggro: the animator has no state \"{stateName}\"", this);
            return false;
        }

        void Set(string parameter, float value)
        {
            if (floats.Contains(parameter)) animator.SetFloat(parameter, value);
        }
    }
}
