using UnityEngine;
using UnityEngine.Events;

namespace Aggro.Unity
{
    /// <summary>On a zone's prefab: holds its zone, and tells a warning from a zone that hits.</summary>
    [AddComponentMenu("Aggro/Aggro Zone"), DisallowMultipleComponent]
    public sealed class AggroZone : MonoBehaviour
    {
        [Tooltip("Children that are active before the zone can hit, and from then on. Either may be empty.")]
        public GameObject warning, armed;
        [Tooltip("Called once as the zone appears, with whether it can hurt this player.")]
        public UnityEvent<bool> appeared = new();

        /// <summary>The zone as of the last frame that showed it.</summary>
        public Zone Zone { get; private set; }

        internal void Show(in Zone zone)
        {
            var isFirst = Zone.Kind == 0;
            Zone = zone;
            if (warning != null) warning.SetActive(zone.ArmedIn > 0);
            if (armed != null) armed.SetActive(zone.ArmedIn == 0);
            if (isFirst) appeared.Invoke(zone.Hostile);
        }
    }
}
