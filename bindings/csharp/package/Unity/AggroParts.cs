using System;
using System.Collections.Generic;
using Aggro.Hosting;
using UnityEngine;
using UnityEngine.Events;

namespace Aggro.Unity
{
    /// <summary>On an enemy's prefab: swaps the pieces of its model as its parts break or are severed.</summary>
    [AddComponentMenu("Aggro/Aggro Parts"), RequireComponent(typeof(AggroFigure))]
    public sealed class AggroParts : MonoBehaviour, IParts
    {
        [Serializable]
        public sealed class Part
        {
            [Tooltip("The part's name in the pack.")]
            public string name = "";
            [Tooltip("Children that are active while the part is whole, and once it is broken or severed. Either may be empty.")]
            public GameObject whole, broken;
            [Tooltip("Called if the part breaks in view, and not for an enemy that appears with it broken.")]
            public UnityEvent broke = new();
        }

        public List<Part> parts = new();

        PartDriver driver;

        void OnEnable()
        {
            driver = new PartDriver(this);
            GetComponent<AggroFigure>().Shown += Draw;
        }

        void OnDisable() => GetComponent<AggroFigure>().Shown -= Draw;

        void Draw(Client client, Figure figure) => driver.Draw(client, figure);

        void IParts.Show(string packName, in Hurtbox hurtbox, bool isNews)
        {
            foreach (var part in parts)
            {
                if (part.name != packName) continue;
                if (part.whole != null) part.whole.SetActive(!hurtbox.Broken);
                if (part.broken != null) part.broken.SetActive(hurtbox.Broken);
                if (isNews && hurtbox.Broken) part.broke.Invoke();
            }
        }
    }
}
