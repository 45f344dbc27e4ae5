using Aggro.Hosting;
using UnityEngine;

namespace Aggro.Unity
{
    /// <summary>Moves a lift or a ferry of the scene with one of the level's. Its origin is the middle of its top.</summary>
    [AddComponentMenu("Aggro/Aggro Platform"), DisallowMultipleComponent]
    public sealed class AggroPlatform : MonoBehaviour
    {
        public AggroRunner runner;
        [Tooltip("The platform's name in the level.")]
        public string platform = "";

        PlatformDriver driver;
        AggroRunner followed;
        bool hasWarned;

        void OnEnable()
        {
            if (runner == null)
            {
                Debug.LogError("Aggro: give the platform its runner", this);
                return;
            }
            (driver, followed) = (new PlatformDriver(platform), runner);
            followed.Stepping += Step;
            followed.Loop.Drawing += Draw;
        }

        void OnDisable()
        {
            if (followed is null) return;
            followed.Stepping -= Step;
            followed.Loop.Drawing -= Draw;
        }

        void Step(Client client)
        {
            if (driver.AtNextTick(client) is { } position) transform.position = position;
        }

        void Draw(Client client)
        {
            if (driver.Drawn(client) is { } position)
            {
                transform.position = position;
            }
            else if (!hasWarned && client.Frame.Live)
            {
                hasWarned = true;
                Debug.LogWarning($"Aggro: the level has no platform \"{platform}\"", this);
            }
        }
    }
}
